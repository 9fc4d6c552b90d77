// The command line, for comparisons with the page.

import { spawnSync } from "node:child_process";
import { EXE, targetFolder } from "../../scripts/shell.mjs";

const PROGRAM = `${targetFolder()}/debug/nirlab${EXE}`;

/** `cargo test` has built it. */
export const native = (args, input) =>
  spawnSync(PROGRAM, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  }).stdout;
