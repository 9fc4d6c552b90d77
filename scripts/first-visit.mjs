// Has the engine make what a first visit shows, and prints that as a module.

import { readFileSync } from "node:fs";
import * as engine from "../www/wasm/workbench.js";

const read = (/** @type {string} */ path) => readFileSync(new URL(path, import.meta.url));

engine.initSync({ module: read("../www/wasm/workbench_bg.wasm") });

const { text: input, compiled } = JSON.parse(read("../www/engine/first-example.json").toString());
const playground = new engine.Playground();
playground.append(input);
const outline = playground.load(() => {}, compiled);

export const catalog = engine.catalog();

/** @type {import("../www/wasm/workbench.js").Work} */
const work = {
  input,
  steps: outline.steps ?? catalog.steps,
  view: { shader: 0, unified: false, unfolded: false },
};

// The time that it took would make each build differ from the last.
export const firstVisit = { work, outline, answer: { ...playground.answer(work), millis: 0 } };

for (const [name, value] of Object.entries({ catalog, firstVisit })) {
  console.log(`export const ${name} = ${JSON.stringify(value)};`);
}
