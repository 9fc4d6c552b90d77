// How the built page loads and responds. Any arguments are more dumps to type in.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import * as browser from "./browser.mjs";
import { longLog } from "./log.mjs";
import { longShader } from "./shader.mjs";

/** @typedef {import("@playwright/test").Page} Page */

const LOG_BYTES = 100e6;
/** One every two seconds for an hour. */
const EDITS = 1800;

const folder = mkdtempSync(join(tmpdir(), "nirlab-"));
const read = (/** @type {string} */ path) => readFileSync(path, "utf8");
/** @param {string} measure @param {string} result */
const report = (measure, result) => console.log(`| ${measure} | ${result} |`);

/** @param {Page} page @param {string} text */
async function openFile(page, text) {
  const path = join(folder, "input.nir");
  writeFileSync(path, text);
  await page.locator("[type=file][multiple]").setInputFiles(path);
}

/**
 * A diff opens on its first change. This waits for the one that has a text at its top, and scrolls there.
 * @param {Page} page
 * @param {string} text
 */
function showTop(page, text) {
  return page.waitForFunction((text) => {
    const diff = document.querySelector(".diff");
    diff?.scrollTo(0, 0);
    return diff?.textContent.includes(text);
  }, text);
}

/**
 * Opens a dump with the cursor after its name, which the result shows too.
 * @param {Page} page
 * @param {string} dump
 */
async function openToType(page, dump) {
  await page.getByLabel("Fold unchanged lines").click();
  await openFile(page, dump.replace(/^shader:.*\n/m, "$&name: q\n"));
  await showTop(page, "name: q");
  await page.locator(".cm-line", { hasText: "name: q" }).click();
}

/** @param {Page} page */
async function switchAllOn(page) {
  for (const pass of await page.locator(".step .switch").all()) await pass.check();
}

/**
 * What an address loads until it shows its result, and in the seconds after. Only the first `allowed`
 * modules of WebAssembly that it asks for arrive, so the result cannot have waited for more.
 * @param {string} name
 * @param {string} address
 * @param {number} allowed
 */
async function loading(name, address, allowed) {
  const page = await browser.blankPage();
  const paths = new Set();
  let modules = 0;
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.endsWith(".wasm") && ++modules > allowed) return;
    paths.add(pathname);
    return route.continue();
  });
  await page.goto(address);
  await page.locator(".line").first().waitFor();
  await page.waitForTimeout(3000);
  const longestTask = await (await browser.watchTasks(page))();
  await page.close();
  const files = [...paths].map((path) => `dist${path === "/" ? "/index.html" : path}`);
  const kilobytes = (/** @type {string} */ ending) => {
    const sizes = files
      .filter((file) => file.endsWith(ending))
      .map((file) => gzipSync(readFileSync(file), { level: 9 }).length);
    return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1000);
  };
  report(`${name}, gzipped`, `${kilobytes("")} KB, of which ${kilobytes(".wasm")} KB WebAssembly`);
  report(`Longest task, ${name.toLowerCase()}`, longestTask);
}

/** @param {string} path */
async function typing(path) {
  const page = await browser.openPage();
  await switchAllOn(page);
  const longestTask = await browser.watchTasks(page);
  const dump = read(path);
  await openToType(page, dump);
  const whileOpening = await longestTask();
  const times = [];
  for (let typed = 1; typed <= (dump.length > 1e6 ? 9 : 21); typed++) {
    await page.waitForTimeout(100);
    times.push(await browser.timeKey(page, "y", ".diff", `name: q${"y".repeat(typed)}`));
  }
  const name = basename(path, ".nir");
  report(`Keystroke to painted result, ${name}`, `${browser.median(times).toFixed(0)} ms`);
  report(`Longest task, ${name}`, `opening ${whileOpening}, typing ${await longestTask()}`);
  await page.close();
}

/** One shader after each of many passes, and many shaders once each. */
function hugeLogs() {
  const log = read("tests/data/logs/print-23.3-printf-loop.log");
  const dump = log.split(/^(?=shader:)/m)[1] ?? "";
  const shaders = Array.from({ length: LOG_BYTES / dump.length }, (_, number) =>
    dump.replace("\n", `\nname: s${number}\n`),
  );
  return { passes: log.repeat(Math.ceil(LOG_BYTES / log.length)), shaders: shaders.join("") };
}

/** @param {string} kind @param {string} log */
async function hugeLog(kind, log) {
  const page = await browser.openPage();
  await page.getByLabel("Fold unchanged lines").click();
  const longestTask = await browser.watchTasks(page);
  const before = await browser.rendererBytes("VmRSS");
  await openFile(page, log);
  const start = performance.now();
  if (kind === "shaders") await showTop(page, "name: s0");
  else await page.locator(".result", { hasText: "After · nir_" }).waitFor();
  const seconds = (performance.now() - start) / 1000;
  const memory = ((await browser.rendererBytes("VmHWM")) - before) / LOG_BYTES;
  report(
    `Opening a 100 MB log of ${kind}`,
    `${seconds.toFixed(1)} s, ${memory.toFixed(1)} times its size`,
  );
  report(`Longest task, 100 MB log of ${kind}`, await longestTask());
  await page.close();
}

async function verdict() {
  const page = await browser.openPage();
  await openToType(
    page,
    `// passes: lower_frexp, cleanup\n${read("tests/data/runs/frexp-ldexp.early.nir")}`,
  );
  const region = page.getByRole("region", { name: "Verdict" });
  await region.getByText("No difference in").waitFor();
  const times = [];
  for (let edit = 0; edit < 5; edit++) {
    times.push(await browser.timeKey(page, "y", "[aria-label=Verdict]", "No difference in"));
  }
  const said = await region.getByRole("heading").textContent();
  report(`Edit to “${said}”, 100 instructions`, `${browser.median(times).toFixed(0)} ms`);
  await page.close();
}

async function picture() {
  const page = await browser.openPage();
  await openToType(page, read("tests/data/pictures/mandelbrot.late.nir"));
  await page.getByRole("tab", { name: "Picture" }).click();
  await page.locator(".cm-line", { hasText: "name: q" }).click();
  for (const stage of ["coarse", "sharp"]) {
    const times = [];
    for (let edit = 0; edit < 9; edit++) {
      const figure = "figure[aria-label=Picture]";
      await page.locator(`${figure}[data-stage=sharp]`).waitFor();
      const painted = `${figure}:is([data-stage=${stage}], [data-stage=sharp])`;
      times.push(await browser.timeKey(page, "y", painted, "Picture"));
    }
    report(`Edit to the Mandelbrot set, ${stage}`, `${browser.median(times).toFixed(0)} ms`);
  }
  await page.close();
}

/** Each key lengthens the name of a variable, which the result shows too. */
async function source() {
  const page = await browser.openPage();
  await page.getByLabel("Fold unchanged lines").click();
  await openFile(page, `// passes: from_source\n${longShader(100)}`);
  await showTop(page, "float typed");
  await page.locator(".cm-line", { hasText: "in float typed" }).click();
  await page.keyboard.press("End");
  const times = [];
  for (let typed = 1; typed <= 21; typed++) {
    await page.waitForTimeout(300);
    times.push(await browser.timeKey(page, "y", ".diff", `typed${"y".repeat(typed)} `));
  }
  report(
    "Keystroke to painted result, 100 lines of GLSL",
    `${browser.median(times).toFixed(0)} ms`,
  );
  await page.close();
}

/** The key closes the rule's last bracket. */
async function rules() {
  const page = await browser.openPage();
  await page.getByRole("button", { name: "More", exact: true }).click();
  await page.getByRole("button", { name: "Rules…" }).click();
  const times = [];
  for (const name of ["right.txt", "wrong.txt"]) {
    for (const rule of read(`tests/data/rules/${name}`).trim().split("\n")) {
      await page.getByRole("textbox", { name: "Rules" }).fill(rule.slice(0, rule.lastIndexOf(")")));
      await page.locator(".rule", { hasText: "mistake" }).waitFor();
      times.push(
        await browser.timeKey(
          page,
          ")",
          ".rule-list",
          name === "right.txt" ? "1 proved" : "1 wrong",
        ),
      );
    }
  }
  report("Last key to the verdict on a rule", `${browser.median(times).toFixed(0)} ms`);
  await page.close();
}

async function blame() {
  const page = await browser.openPage();
  await openFile(page, longLog());
  const start = performance.now();
  await page.getByText("No pass found at fault").waitFor({ timeout: 300_000 });
  report("Blame on 100 states", `${((performance.now() - start) / 1000).toFixed(1)} s`);
  await page.close();
}

/** Types and deletes, and now and then switches a pass. The result of each key is waited for. */
async function hourOfEdits() {
  const page = await browser.openPage();
  await switchAllOn(page);
  await openToType(page, read("bench/1k.nir"));
  const sizes = [];
  for (let edit = 2; edit <= EDITS; edit += 2) {
    await browser.timeKey(page, "y", ".diff", "name: qy");
    await page.keyboard.press("Backspace");
    await page.waitForFunction(
      () => !document.querySelector(".diff")?.textContent.includes(": qy"),
    );
    if (edit % 20 === 0) {
      await page.locator(".step .switch").last().dispatchEvent("click");
      // The new result opens on its first change.
      await page.waitForTimeout(300);
      await showTop(page, "name: q");
    }
    if (edit % (EDITS / 4) === 0) {
      await page.waitForTimeout(1000);
      await page.requestGC();
      sizes.push(Math.round((await browser.rendererBytes("VmRSS")) / 1e6));
    }
  }
  report(`Memory after each quarter of ${EDITS} edits, 1k`, `${sizes.join(", ")} MB`);
  await page.close();
}

console.log("| Measure | Result |\n| --- | --- |");
try {
  await loading("A first visit", browser.address, 0);
  const link = new URL(read("tests/data/links/v1.txt").trim()).hash;
  await loading("A link", browser.address + link, 1);
  for (const path of ["bench/1k.nir", "bench/10k.nir", ...process.argv.slice(2)]) {
    await typing(path);
  }
  for (const [kind, log] of Object.entries(hugeLogs())) await hugeLog(kind, log);
  await verdict();
  await source();
  await picture();
  await rules();
  await blame();
  await hourOfEdits();
} finally {
  rmSync(folder, { recursive: true });
  await browser.stop();
}
