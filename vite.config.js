import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site be served from any folder.
  base: "./",
  worker: { format: "es" },
  build: { target: "es2022", chunkSizeWarningLimit: 600 },
  server: { watch: { ignored: ["**/target/**"] } },
  optimizeDeps: { entries: ["index.html", "www/engine/worker.ts"] },
});
