// Times the first screen's WebAssembly module on one dump, in Chromium, for `peers.rs`.

import { readFileSync } from "node:fs";
import * as browser from "./browser.mjs";

/**
 * Runs in the page.
 * @param {string} dump
 */
async function bestTime(dump) {
  const ROUNDS = 15;
  const path = "/nirlab.js";
  /** @type {typeof import("../www/wasm/nirlab")} */
  const { default: init, catalog, Playground } = await import(path);
  await init();
  const steps = catalog().steps.map((step) => ({ ...step, on: true }));
  const playground = new Playground();
  const times = Array.from({ length: ROUNDS }, () => {
    playground.append(dump);
    const start = performance.now();
    playground.load(() => {});
    playground.answer({ steps, view: { shader: 0, unified: false, unfolded: false } });
    return performance.now() - start;
  });
  return Math.min(...times);
}

const page = await browser.blankPage();
await page.route("**/*", (route) => {
  const { pathname } = new URL(route.request().url());
  return route.fulfill(pathname === "/" ? { body: "" } : { path: `www/wasm${pathname}` });
});
await page.goto(browser.address);
const dump = readFileSync(process.argv[2] ?? "", "utf8");
console.log(`answer\t${await page.evaluate(bestTime, dump)}`);
await browser.stop();
