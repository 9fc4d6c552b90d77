// The page, as its tests handle it.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";

export const dataPath = (name) => fileURLToPath(new URL(`../data/${name}`, import.meta.url));
export const data = (name) => readFileSync(dataPath(name), "utf8");

export const PRINTF_DUMP = data("dumps/mesa-23.3/own-printf-double-ssa.nir");

export const file = (name, content) => ({ name, mimeType: "", buffer: Buffer.from(content) });

/** All the work that the database has, as text. */
export const stored = (page) =>
  page.evaluate(async () => {
    const result = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await result(indexedDB.open("nirlab"));
    const pieces = await result(database.transaction("pieces").objectStore("pieces").getAll());
    database.close();
    return JSON.stringify(pieces);
  });

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  const findings = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(findings).toEqual([]);
}

/** `fill` selects the text behind the editor's back, and a redraw in between can undo that. */
export async function retype(editor, text) {
  await editor.press("ControlOrMeta+a");
  await (text ? editor.page().keyboard.insertText(text) : editor.press("Delete"));
}

/** Most tests start from the example of printf, which is NIR. */
export const START = "./?first=1-printf";

export async function open(page, address = START) {
  await page.goto(address);
  await expect(page.locator(".line").first()).toBeAttached();
  return {
    editor: page.getByRole("textbox", { name: "NIR input" }),
    result: page.getByRole("region", { name: "Result", exact: true }),
    toast: page.locator(".toast"),
    button: (name) => page.getByRole("button", { name, exact: true }),
    pass: (name) => page.getByRole("checkbox", { name, exact: true }),
    card: (name) =>
      page.locator(".step", { has: page.getByRole("checkbox", { name, exact: true }) }),
    plain: page.getByRole("checkbox", { name: "Plain form" }),
    timeline: page.getByRole("region", { name: "Timeline" }),
    lines: (side, kind = "") => page.locator(`.line[data-side=${side}]${kind}`),

    async paste(text) {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await this.editor.click();
      await page.keyboard.press("ControlOrMeta+a");
      await page.keyboard.press("ControlOrMeta+v");
    },

    async pickFile(file, button = "Open file") {
      const chooser = page.waitForEvent("filechooser");
      await this.button(button).click();
      await (await chooser).setFiles(file);
    },

    async more(item) {
      await this.button("More").click();
      await page.getByRole("button", { name: item }).click();
    },

    async save(item) {
      await this.button("Copy or save").click();
      await page.getByRole("button", { name: item }).click();
    },

    async addPass(name) {
      await this.button("Add").click();
      await page
        .locator("#add-pass")
        .getByRole("button", { name: new RegExp(`^${name} `) })
        .click();
    },

    async showGraph() {
      await page.getByRole("tab", { name: "Graph" }).click();
      await expect(page.locator(".block").first()).toBeVisible();
    },

    async example(title) {
      await this.button("Examples").click();
      await page.getByRole("button", { name: title }).click();
    },

    async earlier(title) {
      await this.button("Your earlier work").click();
      await page.locator("#earlier").getByRole("button", { name: title }).first().click();
      await expect(this.toast).toContainText("Opened your earlier work");
    },

    async share() {
      await this.button("Share").click();
      await expect(this.toast).toContainText("Link copied");
      await this.button("Close").click();
      return page.evaluate(() => navigator.clipboard.readText());
    },
  };
}
