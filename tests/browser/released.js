// What the tests of released data share: how the controls are found, and how storage is put back.

import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";

export const data = (name) =>
  readFileSync(new URL(`../released/data/${name}`, import.meta.url), "utf8");

/** The frozen links lead to another host. */
export const here = (link) => link.replace("https://example.org/nirlab/", "./");

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const field = (page, name) => page.getByLabel(name, { exact: true });
export const flag = (page, name) => page.getByRole("checkbox", { name: new RegExp(`^${name}\\b`) });
export const editor = (page) => page.getByRole("textbox", { name: "NIR input" });
export const result = (page) => page.getByRole("region", { name: "Result" });
export const outcome = (page) => page.getByRole("region", { name: "Lesson" }).getByRole("status");
export const chosen = (page, name) => field(page, name).locator("option:checked");
export const stepOnView = (page) =>
  page.getByRole("region", { name: "Timeline" }).getByRole("heading");
export const selectedLines = (page) => page.locator(".line.selected");
export const passNames = (page, state = "") => page.locator(`.step${state} .step-head .name`);
export const passesOn = (page) => passNames(page, ".on");
export const runResults = (page) => page.locator(".run-results [data-side=after] td");

/** The control that is checked while an option such as `exact` corrects its pass. */
export const correction = (page, option) =>
  page.getByRole("radiogroup", { name: option }).getByRole("radio", { name: "Corrected" });

export async function expectInput(page, text) {
  // The editor draws only the lines in view.
  await expect(async () => {
    await editor(page).press("ControlOrMeta+a");
    await editor(page).press("ControlOrMeta+c");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
  }).toPass({ timeout: 15_000 });
}

export async function expectGrade(page, grade) {
  await button(page, "Check my answer").click();
  await expect(outcome(page)).toContainText(grade);
  // A stored solution shows as solved without being graded. Only these words come from the grader.
  if (grade === "Solved")
    await expect(outcome(page)).toContainText(/nothing wrong|With your inputs/);
}

export async function openFile(page, name, text) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open file").click();
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

export async function openEarlier(page, title) {
  await button(page, "Your earlier work").click();
  await page.locator("#earlier").getByRole("button", { name: title }).first().click();
}

/** Leaves the tab as a release did, and then loads the page. */
export async function resume(page, stored, address = "./") {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto("./blank");
  if (stored.indexedDB) await page.evaluate(fillDatabase, stored.indexedDB);
  await page.evaluate(
    ({ history: states = [], ...areas }) => {
      for (const [area, items] of Object.entries(areas)) Object.assign(window[area], items);
      for (const state of states) history.pushState(state, "", "./");
    },
    { ...stored, indexedDB: {} },
  );
  await (stored.history ? page.reload() : page.goto(address));
}

/** Runs in the page, and makes the database of release 0.2.0. Each log is given as its text. */
async function fillDatabase({ version, logs, ...records }) {
  const opening = indexedDB.open("nirlab", version);
  opening.onupgradeneeded = () => {
    for (const [name, rows] of Object.entries(records)) {
      const store = opening.result.createObjectStore(name, { keyPath: "id" });
      for (const row of rows) store.put(row);
    }
    const store = opening.result.createObjectStore("logs");
    for (const [id, text] of Object.entries(logs)) store.put(new Blob([text]), id);
  };
  await new Promise((resolve) => opening.addEventListener("success", resolve));
  opening.result.close();
}
