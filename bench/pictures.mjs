// How long `nirlab draw` takes beside llvmpipe. The two take turns, and the best time of each counts.

import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { NIRLAB, seconds, TURNS } from "./timing.mjs";

mkdirSync("target/bench", { recursive: true });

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

console.log(
  "\n| Ray marcher, 256 by 256 | llvmpipe | nirlab | Ratio | From NIR | Ratio | On all cores | Ratio |",
);
console.log("| --- | --- | --- | --- | --- | --- | --- | --- |");
const ratios = readdirSync("bench/marchers").map((name) => {
  const [source, dump, picture] = [
    `bench/marchers/${name}`,
    "target/bench/marcher.nir",
    "target/bench/picture.png",
  ];
  writeFileSync(dump, spawnSync(NIRLAB, ["opt", source]).stdout);
  const turns = Array.from({ length: TURNS }, () => {
    const mesa = seconds("bench/mesa/mesa-draw", source, picture, "256");
    const whole = seconds(NIRLAB, "draw", source, "-o", picture);
    const fromNir = seconds(NIRLAB, "draw", dump, "-o", picture);
    return [mesa.processor, whole.processor, fromNir.processor, whole.clock];
  });
  const [theirs = NaN, ...ours] = [0, 1, 2, 3].map((at) =>
    Math.min(...turns.map((turn) => turn[at] ?? NaN)),
  );
  const figures = [theirs, ...ours.flatMap((time) => [time, time / theirs])];
  console.log(`| ${name} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
  return ours.map((time) => time / theirs);
});
const medians = [0, 1, 2].map((at) => {
  const sorted = ratios.map((row) => row[at] ?? NaN).sort((a, b) => a - b);
  const middle = [Math.floor, Math.ceil].map(
    (round) => sorted[round((sorted.length - 1) / 2)] ?? NaN,
  );
  return ((middle[0] ?? NaN) + (middle[1] ?? NaN)) / 2;
});
console.log(`| Median | | | ${medians.map((median) => median.toFixed(2)).join(" | | ")} |`);
