// Drafts and progress in the database: how they get there from earlier releases, and from a tab that closes.

import { expect, test } from "@playwright/test";
import { open, retype, stored } from "./lab.js";
import { data, resume } from "./released.js";

const EXERCISE = "./?lesson=frexp&step=6";
const MINE = "32 %777 = frexp_sig %1";

const draftEditor = (page) => page.getByRole("textbox", { name: "Markdown" });
const notes = (page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => /course|draft|homework/.test(key)));

/** Makes each write of the page to that storage fail, until `window.works` is set. */
const breakWrites = (page, prototype, method) =>
  page.addInitScript(
    ([prototype, method]) => {
      const write = window[prototype].prototype[method];
      window[prototype].prototype[method] = function (...args) {
        if (!window.works) throw new DOMException("", "QuotaExceededError");
        return write.apply(this, args);
      };
    },
    [prototype, method],
  );

const RELEASED = Object.assign(
  {},
  ...["course-progress", "0.2.0/progress", "0.2.0/drafts"].map(
    (name) => JSON.parse(data(`${name}.json`)).localStorage,
  ),
);
const RELEASED_RECORDS = Object.entries(RELEASED)
  .filter(([key]) => !key.endsWith("studentName"))
  .map(([key, value]) => ({ ...JSON.parse(value), id: key.replace("nirlab.v1.", "") }))
  .sort((a, b) => (a.id < b.id ? -1 : 1));

test("what earlier releases stored moves to the database whole", async ({ page }) => {
  await resume(page, { localStorage: RELEASED }, "./?lesson");
  await expect(page.getByText("Done", { exact: true }).first()).toBeVisible();
  expect(JSON.parse(await stored(page))).toEqual(RELEASED_RECORDS);
  expect(await notes(page)).toEqual([]);
  await page.goto("./?lesson&write");
  await expect(draftEditor(page)).toContainText("# Four holes");
});

test("it stays where it is, and opens, while the database refuses it", async ({ page }) => {
  await breakWrites(page, "IDBObjectStore", "put");
  await resume(page, { localStorage: RELEASED }, "./?lesson&write");
  await expect(draftEditor(page)).toContainText("# Four holes");
  expect(await page.evaluate(() => ({ ...localStorage }))).toEqual(RELEASED);
});

test("a change that never reached the database is there at the next visit", async ({
  page,
  context,
}) => {
  await breakWrites(page, "IDBObjectStore", "put");
  await (await open(page, EXERCISE)).editor.fill(MINE);
  await page.goto("./?lesson&write");
  await retype(draftEditor(page), "# Mine");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.close();

  const later = await context.newPage();
  await expect((await open(later, EXERCISE)).editor).toHaveText(MINE);
  await later.goto("./?lesson&write");
  await expect(draftEditor(later)).toHaveText("# Mine");
  await expect.poll(() => notes(later)).toEqual([]);
});

test("a full localStorage loses no attempt", async ({ page }) => {
  await breakWrites(page, "Storage", "setItem");
  const lab = await open(page, EXERCISE);
  await retype(lab.editor, MINE);
  await expect.poll(() => stored(page)).toContain(MINE);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await expect(lab.editor).toHaveText(MINE);
});

test("what neither takes is named, and is stored with the next change", async ({ page }) => {
  await breakWrites(page, "Storage", "setItem");
  await breakWrites(page, "IDBObjectStore", "put");
  const lab = await open(page, EXERCISE);
  await retype(lab.editor, MINE);
  await expect(page.getByRole("alert")).toContainText("ends with the tab");
  await page.evaluate(() => Object.assign(window, { works: true }) && 0);
  await lab.button("Back").click();
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect((await open(page, EXERCISE)).editor).toHaveText(MINE);
});

test("two tabs show one attempt, and a reset of it lasts", async ({ page, context }) => {
  const first = await open(page, EXERCISE);
  const second = await open(await context.newPage(), EXERCISE);
  await first.editor.fill(MINE);
  await expect(second.editor).toHaveText(MINE);
  await second.button("Reset").click();
  await expect(first.editor).toContainText("MESA_SHADER_COMPUTE");
  await page.reload();
  await expect(first.editor).toContainText("MESA_SHADER_COMPUTE");
});

test("a draft that is removed is gone, unless that is undone", async ({ page }) => {
  const remove = async () => {
    await page.getByRole("button", { name: "Drafts" }).click();
    await page.getByRole("button", { name: "Remove this draft" }).click();
    await expect(draftEditor(page)).not.toHaveText("# Mine");
  };
  await page.goto("./?lesson&write");
  await retype(draftEditor(page), "# Mine");
  await remove();
  await page.getByRole("button", { name: "Undo" }).click();
  await page.reload();
  await expect(draftEditor(page)).toHaveText("# Mine");
  await remove();
  await expect.poll(() => stored(page)).not.toContain("# Mine");
});
