import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, open } from "./lab.js";

const MINE = "32 %777 = frexp_sig %1";
const LINK = `./#${data("links/v1.txt").trim().split("#")[1]}`;

test("work survives an immediate reload, and a new tab", async ({ page, context }) => {
  const lab = await open(page);
  await lab.paste(MINE);
  await lab.pass("lower_frexp").check();
  await page.reload();
  await expect(lab.editor).toHaveText(MINE);
  await expect(lab.pass("lower_frexp")).toBeChecked();
  await expect((await open(await context.newPage())).editor).toHaveText(MINE);
});

test("Back, Undo and the menu each bring back what an example replaced", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(MINE);
  for (const restore of [
    () => page.goBack(),
    () => lab.button("Undo").click(),
    () => lab.earlier(MINE),
  ]) {
    await lab.example("When 24 bits are enough");
    await expect(lab.pass("lower_amul")).toBeChecked();
    await restore();
    await expect(lab.editor).toHaveText(MINE);
    await expect(lab.pass("lower_amul")).not.toBeChecked();
  }
});

test("a link keeps the work that it replaces, in the same tab or a new one", async ({
  page,
  context,
}) => {
  await (await open(page)).paste(MINE);
  await page.reload();
  for (const tab of [await context.newPage(), page]) {
    const lab = await open(tab, LINK);
    await expect(lab.editor).toContainText("source_sha1");
    await tab.goBack();
    await expect(lab.editor).toHaveText(MINE);
  }
});

test("edits to an opened link survive a reload", async ({ page }) => {
  const lab = await open(page, LINK);
  await page.getByLabel("max_buffer_size").fill("128");
  await expect(page).toHaveURL(/\/$/);
  await page.reload();
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("128");
  await expect(lab.editor).toContainText("source_sha1");
});

test("without storage or clipboard, work and links still get out", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
  });
  const lab = await open(page);
  await lab.editor.fill(MINE);
  await lab.button("Share").click();
  await expect(page.getByLabel("Text to copy")).toHaveValue(/#v1\./);
  await page.reload();
  await expect(lab.editor).toHaveText(MINE);
});

test("with storage switched off, the page says so and asks before the tab closes", async ({
  page,
}) => {
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, area, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  const lab = await open(page);
  await lab.paste(MINE);
  await expect(page.getByRole("alert")).toContainText("this work ends with the tab");
  await lab.example("When 24 bits are enough");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await lab.earlier(MINE);
  const download = page.waitForEvent("download");
  await lab.button("Download it").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(MINE);
  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
});

test("two tabs keep each other's work", async ({ page, context }) => {
  const other = await context.newPage();
  const [first, second] = [await open(page), await open(other)];
  const saved = (text) =>
    expect.poll(() => page.evaluate(() => localStorage["nirlab.v1.work"])).toContain(text);
  for (const [lab, text] of [
    [first, "32 %1 = fneg %0"],
    [second, "32 %2 = fabs %0"],
    [first, "32 %3 = fsat %0"],
  ]) {
    await lab.editor.fill(text);
    await saved(text);
  }
  await other.reload();
  await expect(second.editor).toHaveText("32 %2 = fabs %0");
  await Promise.all([page.close(), other.close()]);

  const later = await open(await context.newPage());
  for (const text of ["32 %2 = fabs %0", "32 %3 = fsat %0"]) {
    if ((await later.editor.innerText()) !== text) await later.earlier(text);
    await expect(later.editor).toHaveText(text);
  }
});

test("a long input survives Back, Forward and a reload", async ({ page }) => {
  const lab = await open(page);
  const buffer = Buffer.from(`${MINE}\n${"// a long remark\n".repeat(20_000)}`);
  await lab.pickFile({ name: "long.nir", mimeType: "text/plain", buffer });
  await expect.poll(() => page.evaluate(() => history.state?.id)).toBeTruthy();
  await page.goBack();
  await expect(lab.editor).toContainText("decl_printf");
  await page.goForward();
  await lab.pass("lower_frexp").check();
  await page.reload();
  await expect(lab.editor).toContainText(MINE);
  await expect(lab.pass("lower_frexp")).toBeChecked();
});
