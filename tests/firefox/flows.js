// The main flows in Firefox. Playwright drives only its own build of Firefox, so these use Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import { preview } from "vite";

const server = await preview({ logLevel: "silent", preview: { port: 0 } });
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  timeout: 120_000,
});
after(() => Promise.all([browser.close(), server.close()]));

/** A page in a profile of its own. */
async function open(t, address = `${server.resolvedUrls.local[0]}?first=1-printf`) {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.setDefaultTimeout(60_000);
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
  });
  await page.setViewport({ width: 1440, height: 1000 });
  await page.goto(address);
  await page.waitForSelector(".line");
  const has = (selector, text) =>
    [...document.querySelectorAll(selector)].some((element) => element.textContent.includes(text));
  return {
    page,
    shows: (selector, text) => page.waitForFunction(has, { polling: 100 }, selector, text),
    click: (text) =>
      page.locator(`::-p-xpath(//button[normalize-space()="${text}" or span="${text}"])`).click(),
    async type(selector, text) {
      await page.locator(selector).click();
      await page.keyboard.down("Control");
      await page.keyboard.press("a");
      await page.keyboard.up("Control");
      await page.keyboard.type(text);
    },
    async pickFile(name) {
      const picker = await page.$("[type=file][multiple]");
      await picker.uploadFile(fileURLToPath(new URL(`../data/${name}`, import.meta.url)));
    },
  };
}

test("an option changes the result, and a link shows the same in another profile", async (t) => {
  const lab = await open(t);
  await lab.type(".step input[type=text]", "64");
  // 64 - 8 - 8
  await lab.shows(".line.added", "0x00000030");
  await lab.click("Share");
  await lab.page.waitForFunction(() => location.hash.startsWith("#v1."));
  const other = await open(t, await lab.page.evaluate(() => location.href));
  await other.shows(".line.added", "0x00000030");
});

test("typed text is lowered, explained and kept across a reload", async (t) => {
  const lab = await open(t);
  await lab.type(".cm-content", "// passes: lower_amul\n32 %7 = amul %5, %6");
  await lab.shows(".line.changed", "imul24");
  await lab.page.locator(".line.changed[data-side=after]").click();
  await lab.shows(".inspector", "no offset into a large buffer");
  await lab.page.reload();
  await lab.shows(".line.changed", "imul24");
});

test("a log becomes a timeline", async (t) => {
  const lab = await open(t);
  await lab.pickFile("logs/print-23.3-printf-loop.log");
  await lab.shows(".diff-titles", "After · nir_");
});

test("a hole is found, run, drawn, reduced and reported", async (t) => {
  const lab = await open(t);
  await lab.pickFile("1k-frexp-hole.nir");
  await lab.shows(".verdict", "Differs after lower_frexp");
  await lab.click("Load counterexample");
  await lab.shows(".run-results", "differs");
  await lab.click("Graph");
  await lab.page.waitForSelector("svg .block");
  await lab.click("Report");
  await lab.click("Reduce");
  await lab.shows(".reduce", "Reduced from 881 to 4 instructions");
  await lab.page.waitForFunction(() =>
    /#v1\..*Counterexample/s.test(document.querySelector(".report-preview").value),
  );
});
