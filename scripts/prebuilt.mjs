import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { root } from "./shell.mjs";

const NAME = "virtual:prebuilt";

/**
 * Gives the page the catalog and the first example's result, so that a first visit waits for no WebAssembly.
 * @returns {import("vite").Plugin}
 */
export function prebuilt() {
  return {
    name: "prebuilt",
    resolveId: (id) => (id === NAME ? `\0${NAME}` : undefined),
    load(id) {
      if (id !== `\0${NAME}`) return undefined;
      // Node imports a module only once, and `npm start` builds the engine again after each edit.
      const script = join(root, "scripts/first-visit.mjs");
      return execFileSync(process.execPath, [script], { encoding: "utf8" });
    },
  };
}
