import { defineConfig } from "vite";
import { live } from "./scripts/live.mjs";
import { prebuilt } from "./scripts/prebuilt.mjs";
import { manual } from "./www/manual/plugin.js";
import { offline } from "./www/offline/plugin.js";

/** Nothing from another origin, and no inline script or style. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
];

/**
 * It is in the page, so that any file server will do. The development server needs inline styles.
 * @type {import("vite").Plugin}
 */
const contentSecurityPolicy = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: (html) =>
    html.replace(
      "<title>",
      `<meta http-equiv="Content-Security-Policy" content="${POLICY.join("; ")}" />\n    $&`,
    ),
};

export default defineConfig({
  // Relative addresses let the site be served from any folder.
  base: "./",
  plugins: [contentSecurityPolicy, prebuilt(), manual(), offline(), live()],
  worker: { format: "es" },
  build: {
    // The oldest that docs/page.md promises.
    target: ["chrome120", "firefox128", "safari17"],
    chunkSizeWarningLimit: 600,
    // The policy forbids the `data:` addresses that small files would become.
    assetsInlineLimit: 0,
  },
  server: { watch: { ignored: ["**/target/**", "**/tests/**"] } },
  optimizeDeps: { entries: ["index.html", "www/engine/*Worker.ts"] },
});
