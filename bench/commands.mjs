// How long `nirlab draw` takes beside llvmpipe, `nirlab blame` on a long log, translating SPIR-V,
// and `nirlab prove` beside Z3.

import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { longLog } from "./log.mjs";
import { longShader } from "./shader.mjs";

const NIRLAB = "target/release/nirlab";
const TURNS = 5;

/**
 * The seconds that a command takes on the clock and in the processor, or NaN if it fails.
 * @param {string[]} command
 */
function seconds(...command) {
  const timed = 'TIMEFORMAT="%R %U %S"; time "$@" >/dev/null 2>&1';
  const { status, stderr } = spawnSync("bash", ["-c", timed, "-", ...command], {
    encoding: "utf8",
  });
  const [clock = NaN, user = NaN, system = NaN] = status === 0 ? stderr.split(" ").map(Number) : [];
  return { clock, processor: user + system };
}

console.log("| Picture, 512 by 512 | llvmpipe | nirlab | Ratio |\n| --- | --- | --- | --- |");
for (const source of readdirSync("tests/data/pictures").filter((name) => name.endsWith(".frag"))) {
  const dump = `tests/data/pictures/${source.replace(".frag", ".late.nir")}`;
  const picture = "target/bench/picture.png";
  let [theirs, ours] = [Infinity, Infinity];
  for (let turn = 0; turn < TURNS; turn++) {
    const mesa = seconds("bench/mesa/mesa-draw", `tests/data/pictures/${source}`, picture, "512");
    const nirlab = seconds(NIRLAB, "draw", dump, "--size", "512", "-o", picture);
    [theirs, ours] = [Math.min(theirs, mesa.processor), Math.min(ours, nirlab.processor)];
  }
  const figures = [theirs, ours, ours / theirs].map((figure) => figure.toFixed(2));
  console.log(`| ${source} | ${figures.join(" | ")} |`);
}

writeFileSync("target/bench/long.log", longLog());
const { clock } = seconds(NIRLAB, "blame", "target/bench/long.log");
console.log(`\nBlame on 100 states: ${clock.toFixed(1)} s`);

const times = [500, 5_000, 50_000].map((lines) => {
  const module = "target/bench/long.spv";
  const options = { input: longShader(lines), maxBuffer: 1 << 30 };
  writeFileSync(
    module,
    spawnSync(NIRLAB, ["--as-compiler", "glslang", "fragment"], options).stdout,
  );
  const turns = Array.from({ length: TURNS }, () => {
    const { stderr } = spawnSync(NIRLAB, ["opt", module, "--stats"], {
      encoding: "utf8",
      stdio: ["ignore", "ignore", "pipe"],
    });
    return Number(stderr.match(/^read\t([\d.]+)/m)?.[1]);
  });
  return Math.min(...turns);
});
console.log(`Translating the SPIR-V of 500, 5,000 and 50,000 lines: ${times.join(", ")} ms`);

console.log("\n| Rules | Z3 | nirlab | Ratio |\n| --- | --- | --- | --- |");
for (const name of ["right.txt", "wrong.txt"]) {
  const [rules, query] = [`tests/data/rules/${name}`, "target/bench/rules.smt2"];
  writeFileSync(query, spawnSync(NIRLAB, ["prove", rules, "--smt"], { maxBuffer: 1 << 30 }).stdout);
  const least = (/** @type {string[]} */ ...command) =>
    Math.min(...Array.from({ length: TURNS }, () => seconds(...command).processor));
  const [theirs, ours] = [
    least("z3", query),
    least("sh", "-c", `${NIRLAB} prove ${rules}; [ $? -le 1 ]`),
  ];
  console.log(
    `| ${name} | ${[theirs, ours, ours / theirs].map((figure) => figure.toFixed(2)).join(" | ")} |`,
  );
}
