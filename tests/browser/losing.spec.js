// Ways in which what a person made could get lost, or be mixed up with other work.

import { expect, test } from "@playwright/test";
import { file, open, retype, stored } from "./lab.js";

const MINE = "32 %777 = frexp_sig %1";
const RULE = "(('imul', a, 8), ('ishl', a, 3)),";

const rulesEditor = (page) => page.getByRole("textbox", { name: "Rules" });
const titles = (page) => page.locator("#earlier .earlier-entry button > span");

async function writeRules(page, rules) {
  await retype(rulesEditor(page), rules);
  await page.keyboard.press("Escape");
}

/** What the database has once the page has saved this text. */
async function storedWith(page, text) {
  await expect.poll(() => stored(page)).toContain(text);
  return stored(page);
}

test("rules outlast a preset, the removal of their pass, and a paste over them", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste("32 %1 = load_const (8)\n32 %2 = imul %0, %1");
  await lab.more("Rules…");
  await writeRules(page, RULE);
  await lab.button("Presets").click();
  await page.getByRole("button", { name: "Optimized scalar code" }).click();
  await expect(page.locator(".step:not(.on)", { hasText: "apply_rules" })).toHaveCount(1);
  await lab.button("Undo").click();

  await lab.button("Remove apply_rules").click();
  await lab.button("Undo").click();
  await lab.button("Edit and prove").click();
  await expect(rulesEditor(page)).toHaveText(RULE);
  await writeRules(page, "(('iadd', a, 0), a),");
  await lab.button("Remove apply_rules").click();
  await page.reload();
  for (const [nth, rule] of [
    [0, "iadd"],
    [1, "ishl"],
  ]) {
    await lab.button("Your earlier work").click();
    await titles(page).nth(nth).click();
    await lab.button("Edit and prove").click();
    await expect(rulesEditor(page)).toContainText(rule);
    await page.keyboard.press("Escape");
  }
});

test("rules that were written before any shader are kept", async ({ page }) => {
  const lab = await open(page);
  await retype(lab.editor, "");
  await lab.more("Rules…");
  await writeRules(page, RULE);
  await lab.paste(`// passes: lower_frexp\n${MINE}`);
  await expect(lab.pass("lower_frexp")).toBeChecked();
  await lab.earlier("'imul', a, 8");
  await lab.button("Edit and prove").click();
  await expect(rulesEditor(page)).toHaveText(RULE);
});

test("a double click removes one piece, Undo brings back all, and Back none", async ({ page }) => {
  const lab = await open(page);
  for (const op of ["fsin", "fcos", "fabs", "fneg"]) await lab.paste(`32 %1 = ${op} %0`);
  await lab.button("Your earlier work").click();
  const remove = lab.button("Remove from the list").first();
  await remove.dblclick({ delay: 100 });
  await expect(titles(page)).toHaveText(["fcos", "fsin"]);
  await remove.click();
  await expect(lab.toast).toContainText("Removed 2 pieces");
  await lab.button("Undo").click();
  await lab.button("Your earlier work").click();
  await expect(titles(page)).toHaveText(["fabs", "fcos", "fsin"]);

  await remove.click();
  await expect(titles(page)).toHaveCount(2);
  await page.reload();
  await expect(lab.editor).toContainText("fneg");
  await page.goBack();
  await expect(lab.toast).toContainText("has been removed");
  await expect(lab.editor).not.toContainText("%1 =");
  await page.goBack();
  await expect(lab.editor).toContainText("fcos");
  expect(await stored(page)).not.toContain("fabs");
});

test("an exercise keeps its shader and the student's rules", async ({ page }) => {
  const lab = await open(page, "./?lesson=rules&step=4");
  await lab.button("Write rules").click();
  await retype(rulesEditor(page), "(('fmul@32', a, 0.0), 0.0),");
  await lab.button("Run these values").click();
  await expect(lab.result).toContainText("Before is the left side of your rule");
  await expect(page.locator(".run-sides[data-outdated=false]")).toBeVisible();

  await lab.button("Edit and prove").click();
  await writeRules(page, "(('fdiv', a, -1.0), ('fneg', a)),\n(('fmul', a, 2.0), ('fadd', a, a)),");
  await lab.button("Check my answer").click();
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("Solved");
});

test("a file that is dropped on a lesson can be undone", async ({ page }) => {
  const lab = await open(page, "./?lesson=frexp&step=6");
  await retype(lab.editor, MINE);
  const dataTransfer = await page.evaluateHandle(() => new DataTransfer());
  await dataTransfer.evaluate(({ items }) => items.add(new File(["32 %1 = fabs %0"], "a.nir")));
  await lab.editor.dispatchEvent("drop", { dataTransfer });
  await lab.button("Undo").click();
  await expect(lab.editor).toHaveText(MINE);
});

test("a reproducer brings its own options, and Ctrl+Z brings back the old ones", async ({
  page,
}) => {
  const lab = await open(page);
  const size = page.getByLabel("max_buffer_size");
  await size.fill("100");
  await lab.paste(`// passes: lower_printf\n${MINE}`);
  await expect(size).not.toHaveValue("100");
  await size.fill("200");
  await lab.pass("lower_frexp").check();

  await lab.example("When 24 bits are enough");
  await expect(lab.pass("lower_amul")).toBeChecked();
  await lab.editor.press("ControlOrMeta+z");
  await expect(lab.result).toContainText("%777");
  await expect(lab.pass("lower_frexp")).toBeChecked();
  await expect(size).toHaveValue("200");
  await lab.editor.press("ControlOrMeta+z");
  await expect(size).toHaveValue("100");
  await lab.editor.press("ControlOrMeta+Shift+z");
  await expect(size).toHaveValue("200");
});

test("a note and the inputs of a run stay with their piece of work", async ({ page }) => {
  const lab = await open(page, "./?first=3-frexp");
  await page.getByRole("tab", { name: "Run" }).click();
  await page.getByLabel("ssbo 0 f32").fill("40.5, 0.0");
  await page.getByRole("button", { name: /^Report/ }).click();
  await page.getByLabel("A short note").fill("Under embargo");
  await page.keyboard.press("Escape");
  await retype(lab.editor, MINE);
  await expect(page.getByRole("note")).toHaveCount(0);
  const pieces = JSON.parse(await storedWith(page, MINE));
  expect(JSON.stringify(pieces.find(({ work }) => work.input === MINE))).not.toMatch(
    /embargo|40\.5,/,
  );

  await page.goBack();
  await expect(page.getByLabel("ssbo 0 f32")).toHaveValue("40.5, 0.0");
  await lab.button("Remove the note").click();
  await lab.earlier("Taking a float apart");
  await expect(page.getByRole("note")).toHaveText("Under embargo");
});

test("the inputs form keeps all 64 bits, in any browser", async ({ page }) => {
  // Not every browser shows a reviver the text of a number.
  await page.addInitScript(() => {
    const { parse } = JSON;
    JSON.parse = (text, revive) => parse(text, revive && ((key, value) => revive(key, value)));
  });
  const lab = await open(page);
  await lab.paste(`shader: MESA_SHADER_COMPUTE\nimpl main {\n32 %0 = load_const (0)
    64 %1 = @load_ssbo (%0, %0)\n64 %2 = inot %1\n@store_ssbo (%2, %0, %0) (wrmask=x)\n}`);
  await page.getByRole("tab", { name: "Run" }).click();
  const field = page.getByLabel(/^ssbo 0 [iu]64$/);
  await field.fill("9007199254740993");
  await page.getByLabel("workgroups").fill("1, 1, 1 ");
  await lab.button("Hex").click();
  await expect(page.locator(".run-results")).toContainText("0xffdffffffffffffe");
  await expect(field).toHaveValue(/^(9007199254740993|0x0*20000000000001)$/);
});

test.describe("the database", () => {
  /** Lets a test count the requests for persistence, make writes fail, and reach the connection. */
  test.beforeEach(({ page }) =>
    page.addInitScript(() => {
      window.requests = 0;
      navigator.storage.persist = async () => ++window.requests > 0;
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...args) {
        window.connection = this.transaction.db;
        if (window.failure) throw new DOMException("", window.failure);
        return put.apply(this, args);
      };
    }),
  );
  const failWith = (page, failure) =>
    page.evaluate((failure) => Object.assign(window, { failure }) && 0, failure);

  test("is asked to persist once something has been made", async ({ page }) => {
    const requests = () => page.evaluate(() => window.requests);
    const lab = await open(page);
    expect(await requests()).toBe(0);
    await lab.paste(MINE);
    await expect.poll(requests).toBe(1);
    await page.goto("./?lesson=frexp&step=6");
    await retype(lab.editor, MINE);
    await expect.poll(requests).toBe(1);
    await page.goto("./?lesson&write");
    await page.getByRole("textbox", { name: "Markdown" }).fill("# Mine");
    await expect.poll(requests).toBe(1);
  });

  test("drops opened pieces only when it is full, and catches up afterwards", async ({ page }) => {
    const lab = await open(page);
    await lab.pickFile(file("opened.nir", "32 %1 = fabs %0"));
    await storedWith(page, "opened.nir");
    await failWith(page, "UnknownError");
    await lab.paste(MINE);
    await lab.paste("32 %1 = fsin %0");
    await expect(page.getByRole("alert")).toContainText("this work ends with the tab");
    await failWith(page, "");
    await lab.pass("lower_frexp").check();
    expect(await storedWith(page, MINE)).toContain("opened.nir");
    await expect(page.getByRole("alert")).toHaveCount(0);

    await failWith(page, "QuotaExceededError");
    await lab.pass("lower_frexp").uncheck();
    await expect(page.getByRole("alert")).toBeVisible();
    const left = await stored(page);
    expect(left).toContain(MINE);
    expect(left).not.toContain("opened.nir");
  });

  test("is opened again when the browser has closed it", async ({ page, context, baseURL }) => {
    const lab = await open(page);
    await storedWith(page, "decl_printf");
    await page.evaluate(() => window.connection.close());
    await lab.paste(MINE);
    await storedWith(page, MINE);

    await page.evaluate(() => delete window.connection);
    const session = await context.newCDPSession(page);
    const origin = new URL(baseURL).origin;
    await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb" });
    await page.waitForFunction(() => window.connection);
    expect(await storedWith(page, MINE)).not.toContain("decl_printf");
  });
});
