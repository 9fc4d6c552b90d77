// The command line, for comparisons with the page.

import { spawnSync } from "node:child_process";
import { output } from "../../scripts/shell.mjs";

const metadata = JSON.parse(output(["cargo", "metadata", "--no-deps", "--format-version=1"]));

/** `cargo test` has built it. */
export const native = (args, input) =>
  spawnSync(`${metadata.target_directory}/debug/nirlab`, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 30,
  }).stdout;
