// Times both WebAssembly modules on one dump, in Chromium, for `peers.rs`.

import { readFileSync } from "node:fs";
import * as workbench from "../www/wasm/workbench.js";
import * as browser from "./browser.mjs";

/**
 * Runs in the page.
 * @param {{ path: string, dump: string, steps: import("../www/wasm/nirlab").StepSetting[] }} job
 */
async function bestTime({ path, dump, steps }) {
  const ROUNDS = 15;
  /** The browser optimizes code only once it has run for a while. */
  const LEAST_MS = 1000;
  /** @type {typeof import("../www/wasm/nirlab")} */
  const { default: init, Playground } = await import(path);
  await init();
  const playground = new Playground();
  const times = [];
  for (
    const first = performance.now();
    times.length < ROUNDS || performance.now() < first + LEAST_MS;
  ) {
    playground.append(dump);
    const start = performance.now();
    playground.load(() => {});
    playground.answer({ steps, view: { shader: 0, unified: false, unfolded: false } });
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}

const page = await browser.blankPage();
await page.route("**/*", (route) => {
  const { pathname } = new URL(route.request().url());
  return route.fulfill(pathname === "/" ? { body: "" } : { path: `www/wasm${pathname}` });
});
await page.goto(browser.address);
const dump = readFileSync(process.argv[2] ?? "", "utf8");
workbench.initSync({ module: readFileSync("www/wasm/workbench_bg.wasm") });
const steps = workbench.catalog().steps.map((step) => ({ ...step, on: true }));
for (const name of ["workbench", "nirlab"]) {
  console.log(`${name}\t${await page.evaluate(bestTime, { path: `/${name}.js`, dump, steps })}`);
}
await browser.stop();
