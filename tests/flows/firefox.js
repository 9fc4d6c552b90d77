// Playwright drives only its own build of Firefox, so this uses Puppeteer.

import { after } from "node:test";
import puppeteer from "puppeteer-core";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  timeout: 120_000,
});
after(() => browser.close());

/** A page in a profile of its own. */
export async function newPage() {
  const context = await browser.createBrowserContext();
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.setDefaultTimeout(60_000);
  await page.setViewport({ width: 1440, height: 1000 });
  return {
    goto: (address) => page.goto(address),
    reload: () => page.reload(),
    evaluate: (script, ...args) => page.evaluate(script, ...args),
    click: (selector) =>
      page.locator(selector.startsWith("//") ? `xpath/${selector}` : selector).click(),
    type: (text) => page.keyboard.type(text),
    async pressWithControl(key) {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
    upload: async (selector, path) => (await page.$(selector)).uploadFile(path),
    errors: async () => errors,
    close: () => context.close(),
  };
}
