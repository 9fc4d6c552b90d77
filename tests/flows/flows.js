// The main flows in a browser that Playwright cannot drive. `FLOWS_IN` is `firefox` or `webkit`.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { preview } from "vite";
import { until } from "./until.js";

const { newPage } = await import(`./${process.env.FLOWS_IN}.js`);
const port = Number(process.env.PORT ?? 4173);
const server = await preview({ logLevel: "silent", preview: { port } });
const site = server.resolvedUrls.local[0];
after(() => server.close());

const dataPath = (name) => fileURLToPath(new URL(`../data/${name}`, import.meta.url));

async function open(t, address = `${site}?first=1-printf`) {
  const page = await newPage();
  t.after(async () => {
    const errors = await page.errors().finally(page.close);
    assert.deepEqual(errors, []);
  });
  const has = (selector, text) =>
    [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text));
  const shows = (selector, text = "") =>
    until(() => page.evaluate(has, selector, text), `${selector} to show ${text}`);
  await page.goto(address);
  await shows(".line");
  return {
    page,
    shows,
    click: (text) => page.click(`//button[normalize-space()="${text}" or span="${text}"]`),
    async type(selector, text) {
      await page.click(selector);
      await page.pressWithControl("a");
      await page.type(text);
    },
    pickFile: (path) => page.upload("[type=file][multiple]", path),
  };
}

test("an option changes the result, and a link shows the same in another profile", async (t) => {
  const lab = await open(t);
  await lab.type(".step input[type=text]", "64");
  // 64 - 8 - 8
  await lab.shows(".line.added", "ult %12, 48");
  await lab.click("Share");
  await lab.shows(".toast", "Link copied");
  const link = await lab.page.evaluate(() => location.href);
  assert.match(link, /#v1\./);
  await lab.page.click("dialog [aria-label=Close]");
  await lab.type(".cm-scroller", "");
  await lab.page.pressWithControl("v");
  await lab.shows(".cm-content", link.slice(link.indexOf("#")).slice(0, 200));
  const other = await open(t, link);
  await other.shows(".line.added", "ult %12, 48");
});

test("typed text is lowered, explained and kept across a reload", async (t) => {
  const lab = await open(t);
  await lab.type(".cm-scroller", "// passes: lower_amul\n32 %7 = amul %5, %6");
  await lab.shows(".line.changed", "imul24");
  await lab.page.click(".line.changed[data-side=after]");
  await lab.shows(".inspector", "no offset into a large buffer");
  await lab.page.reload();
  await lab.shows(".line.changed", "imul24");
});

test("a log that is too large for the editor becomes a timeline", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "nirlab-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const log = readFileSync(dataPath("logs/print-23.3-printf-loop.log"), "utf8");
  writeFileSync(join(folder, "large.log"), log.repeat(Math.ceil(3e6 / log.length)));
  const lab = await open(t);
  await lab.pickFile(join(folder, "large.log"));
  await lab.shows(".diff-head", "After · nir_");
  await lab.shows(".input", "from large.log");
});

test("the first example is drawn and checked, and other GLSL compiles", async (t) => {
  const lab = await open(t, site);
  await lab.shows(".preview [data-stage=sharp]");
  await lab.shows(".verdict", "No difference");
  await lab.type(".cm-scroller", "void mainImage(out vec4 c, vec2 p) { c = sqrt(p.xyxy); }");
  await lab.shows(".diff", "shadertoy_color");
});

test("an attempt at an exercise is graded, and kept across a reload", async (t) => {
  const lab = await open(t, `${site}?lesson=frexp&step=6`);
  await lab.type(".cm-scroller", "32 %7 = fneg %5");
  await lab.click("Check my answer");
  await lab.shows(".lesson", "Not yet");
  await lab.page.reload();
  await lab.shows(".cm-content", "32 %7 = fneg %5");
});

test("a hole is found, run, drawn, reduced and reported", async (t) => {
  const lab = await open(t);
  await lab.pickFile(dataPath("1k-frexp-hole.nir"));
  await lab.shows(".verdict", "Differs after lower_frexp");
  await lab.click("Load counterexample");
  await lab.shows(".run-results", "differs");
  await lab.click("Graph");
  await lab.shows("svg .block");
  await lab.click("Report");
  await lab.shows(".toast", "Report copied");
  await lab.click("Reduce");
  await lab.shows(".reduce", "Reduced from 881 to 4 instructions");
  const report = () => lab.page.evaluate(() => document.querySelector(".report-preview").value);
  await until(async () => /#v1\..*Counterexample/s.test(await report()), "the report");
});
