// Builds what the npm package holds. npm calls this before it packs, and when it installs from git.

import { resolve } from "node:path";
import { root, run } from "./shell.mjs";
import { nodeModules } from "./tools.mjs";

const { npm_command: command = "", INIT_CWD: caller = root } = process.env;

// It also calls this after each install in the checkout, where no package is being made.
if (command === "pack" || command === "publish" || !`${resolve(caller)}/`.startsWith(root)) {
  run(["node", "scripts/run.mjs", "build"]);
  nodeModules();
  run(["tsc", "--project", "npm/tsconfig.json"]);
}
