// Builds what the npm package holds. npm calls this before it packs, and when it installs from git.

import { join, sep } from "node:path";
import { NPX, root, run } from "./shell.mjs";

const { npm_command: command = "", INIT_CWD: caller = root } = process.env;

// It also calls this after each install in the checkout, where no package is being made.
if (command === "pack" || command === "publish" || !join(caller, sep).startsWith(root)) {
  await run([process.execPath, "scripts/run.mjs", "build"]);
  await run([...NPX, "tsc", "--project", "npm/tsconfig.json"]);
}
