import { spawnSync } from "node:child_process";

export const NIRLAB = "target/release/nirlab";
export const TURNS = 5;

/**
 * The seconds that a command takes on the clock and in the processor, or NaN if it fails.
 * @param {string[]} command
 */
export function seconds(...command) {
  const timed = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null 2>&1';
  const { status, stderr } = spawnSync("bash", ["-c", timed, "-", ...command], {
    encoding: "utf8",
  });
  const [clock = NaN, user = NaN, system = NaN] = status === 0 ? stderr.split(" ").map(Number) : [];
  return { clock, processor: user + system };
}
