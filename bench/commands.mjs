// How long `nirlab blame` takes on a long log, and `nirlab prove` beside Z3.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { longLog } from "./log.mjs";
import { NIRLAB, seconds, TURNS } from "./timing.mjs";

writeFileSync("target/bench/long.log", longLog());
const { clock } = seconds(NIRLAB, "blame", "target/bench/long.log");
console.log(`\nBlame on 100 states: ${clock.toFixed(1)} s`);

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
