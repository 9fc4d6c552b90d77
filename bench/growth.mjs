// What whole commands cost on each shape of input, at its size and at ten times that. The target is at most 15 times.
// Arguments pick the shapes whose names contain one of them. NIRLAB names another build.

import { spawnSync } from "node:child_process";
import { SHAPES } from "./shapes.mjs";

const NIRLAB = process.env.NIRLAB ?? "target/release/nirlab";
const TARGET = 15;
const TURNS = 5;

/**
 * The milliseconds that a command takes in the processor, or NaN if it fails.
 * @param {string} command
 * @param {string} input
 */
function millis(command, input) {
  const timed = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1';
  const words = ["-c", timed, "-", NIRLAB, ...command.split(" ")];
  const { status, stderr } = spawnSync("bash", words, { input, encoding: "utf8" });
  const [user = NaN, system = NaN] = status === 0 ? stderr.split(" ").map(Number) : [];
  return 1000 * (user + system);
}

const wanted = process.argv.slice(2);
console.log("| Shape | Command | Size | Time | At ten times the size | Growth |");
console.log(`${"| --- ".repeat(6)}|`);
for (const [name, { size, command, write }] of Object.entries(SHAPES)) {
  if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) continue;
  const [smallInput, largeInput] = [write(size), write(10 * size)];
  let [small, large] = [Infinity, Infinity];
  // The sizes take turns, so that a busy moment of the machine does not hit only one of them.
  for (let turn = 0; turn < TURNS; turn++) {
    small = Math.min(small, millis(command, smallInput));
    large = Math.min(large, millis(command, largeInput));
  }
  const growth = Number.isNaN(large) ? "refused" : (large / small).toFixed(1);
  const cell = large / small <= TARGET ? growth : `**${growth}**`;
  console.log(
    `| ${name} | \`${command}\` | ${size} | ${small.toFixed(0)} ms | ${large.toFixed(0)} ms | ${cell} |`,
  );
}
