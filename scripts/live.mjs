// What `npm start` builds while it serves: glslang once, and the Rust after each edit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants, setPriority } from "node:os";
import { relative } from "node:path";
import { createInterface } from "node:readline";
import { buildQuickly, takeGlslang } from "./engine.mjs";
import { children, root, say } from "./shell.mjs";

/** @typedef {import("vite").ViteDevServer} Server */
/** @typedef {(job: "glslang" | "rust", progress: string | undefined) => void} Report */

const RUST_FILE = /^(src[/\\]|build\.rs$|Cargo\.toml$)/;

/** @returns {import("vite").Plugin} */
export function live() {
  return {
    name: "live",
    configureServer(server) {
      /** What `www/app/BuildProgress.tsx` shows. @type {Record<string, string | undefined>} */
      const jobs = {};
      const tell = () => server.ws.send("nirlab:progress", jobs);
      server.ws.on("nirlab:ask", tell);
      /** @type {Report} */
      const report = (job, progress) => {
        jobs[job] = progress;
        tell();
      };
      followRust(server, report);
      // Begun only now, it is not wasted on a port that is taken.
      server.httpServer?.once("listening", () => void provideGlslang(report));
    },
  };
}

/** @param {Report} report */
async function provideGlslang(report) {
  if (await takeGlslang()) return;
  // A process of its own can give way to the page, and to edits.
  const child = spawn(process.execPath, ["scripts/run.mjs", "glslang"], {
    cwd: root,
    stdio: ["ignore", "pipe", "inherit"],
  });
  children.add(child);
  if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
  createInterface(child.stdout).on("line", (line) => {
    console.log(line);
    report("glslang", `${line}. GLSL that you edit or open has to wait for it.`);
  });
  await once(child, "close");
  const isReady = await takeGlslang();
  if (isReady) say("The GLSL compiler is ready");
  report(
    "glslang",
    isReady ? undefined : "The GLSL compiler did not build. The terminal says why.",
  );
}

/**
 * @param {Server} server
 * @param {Report} report
 */
function followRust(server, report) {
  let [isBuilding, isWanted] = [false, false];
  server.watcher.on("all", async (_, path) => {
    if (!RUST_FILE.test(relative(root, path))) return;
    isWanted = true;
    if (isBuilding) return;
    isBuilding = true;
    while (isWanted) {
      isWanted = false;
      report("rust", "Compiling your edit of the Rust…");
      const isBuilt = await buildQuickly();
      report("rust", isBuilt ? undefined : "The Rust does not compile. The terminal says why.");
      if (!isBuilt || isWanted) continue;
      // What is prebuilt comes from the engine too.
      server.environments.client.moduleGraph.invalidateAll();
      server.ws.send({ type: "full-reload" });
    }
    isBuilding = false;
  });
}
