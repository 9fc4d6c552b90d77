import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, file, open, retype, START, stored } from "./lab.js";

const MINE = "32 %777 = frexp_sig %1";
const LINK = `${START}#${data("links/v1.txt").trim().split("#")[1]}`;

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
  await expect(page).toHaveURL(/^[^#]*$/);
  await page.reload();
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("128");
  await expect(lab.editor).toContainText("source_sha1");
});

test("without storage or clipboard, work and links still get out", async ({ page }) => {
  await page.addInitScript(() => {
    IDBObjectStore.prototype.put = Storage.prototype.setItem = () => {
      throw new Error("full");
    };
    navigator.clipboard.write = () => Promise.reject(new Error("denied"));
  });
  const lab = await open(page);
  await retype(lab.editor, MINE);
  await lab.button("Share").click();
  await expect(page.getByLabel("Text to copy")).toHaveValue(/#v1\./);
  await page.reload();
  await expect(lab.editor).toHaveText(MINE);
});

test("with storage switched off, the page says so and asks before the tab closes", async ({
  page,
}) => {
  await page.addInitScript(() => {
    for (const area of ["localStorage", "sessionStorage", "indexedDB"]) {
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
  await lab.more("Hide the input");
  await expect(page.getByRole("alert")).toContainText("earlier work ends with the tab");
  await lab.earlier(MINE);
  const download = page.waitForEvent("download");
  await lab.button("Download it").click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(MINE);
  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
});

/** Opens a tab with this one's history entry and session, as the browser's "Duplicate" does. */
async function duplicate(page) {
  await expect.poll(() => page.evaluate(() => JSON.stringify(history.state))).toContain(MINE);
  const copied = await page.evaluate(() => [history.state, { ...sessionStorage }]);
  const twin = await page.context().newPage();
  await twin.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await twin.goto("./blank");
  await twin.evaluate(([state, session]) => {
    Object.assign(sessionStorage, session);
    history.replaceState(state, "", "./");
  }, copied);
  await twin.reload();
  return twin;
}

async function append(page, text) {
  const editor = page.getByRole("textbox", { name: "NIR input" });
  await expect(editor).toContainText(MINE);
  await editor.press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
  await expect(page.getByRole("region", { name: "Result" })).toContainText(text.trim().slice(-7));
}

test("a tab and its duplicate keep each other's edits", async ({ page, context }) => {
  await (await open(page)).paste(MINE);
  await page.reload();
  const twin = await duplicate(page);
  await append(page, "\n32 %2 = fabs %1");
  await append(twin, "\n32 %3 = fsat %1");
  await append(page, "\n32 %4 = fneg %1");
  await twin.reload();
  await expect(twin.getByRole("textbox", { name: "NIR input" })).toHaveText(/fsat %1$/);
  await Promise.all([page.close(), twin.close()]);

  const later = await open(await context.newPage());
  await expect(later.editor).toHaveText(/fabs %1.*fneg %1$/);
  await later.earlier("fsat");
  await expect(later.editor).toHaveText(/fsat %1$/);
});

test("two tabs on one example keep their own passes and options", async ({ page, context }) => {
  await open(page);
  await page.getByLabel("max_buffer_size").fill("100");
  await expect.poll(() => stored(page)).toContain('"100"');
  const other = await context.newPage();
  const second = await open(other);
  await other.getByLabel("max_buffer_size").fill("200");
  await second.pass("lower_amul").check();
  await Promise.all([page.close(), other.close()]);

  const third = await context.newPage();
  const later = await open(third);
  await expect(third.getByLabel("max_buffer_size")).toHaveValue("200");
  await expect(later.pass("lower_amul")).toBeChecked();
  await later.earlier("Printing without a console");
  await expect(third.getByLabel("max_buffer_size")).toHaveValue("100");
  await expect(later.pass("lower_amul")).not.toBeChecked();
});

test("what a paste replaces is kept, under a title of its own", async ({ page }) => {
  const lab = await open(page);
  const dump = (name, op) =>
    `shader: MESA_SHADER_VERTEX\nname: ${name}\nimpl main {\n32 %0 = undefined\n32 %1 = ${op} %0\n}`;
  await lab.paste(dump("sky", "fsin"));
  await lab.paste(dump("sea", "fcos"));
  await lab.editor.press("ControlOrMeta+a");
  await lab.editor.press("Delete");
  await lab.paste(MINE);
  await page.reload();
  await append(page, "\n32 %2 = fabs %1");
  await lab.example("When 24 bits are enough");
  await lab.button("Your earlier work").click();
  const titles = page.locator(".earlier-entry button > span");
  await expect(titles).toHaveText([
    "frexp_sig, fabs",
    "sea · undefined, fcos",
    "sky · undefined, fsin",
  ]);

  await lab.button("Remove from the list").nth(1).click();
  await expect(titles).toHaveCount(2);
  await lab.button("Undo").click();
  await lab.earlier("sea");
  await expect(lab.result).toContainText("fcos");
});

test("what was only opened makes room, and what was made never does", async ({ page }) => {
  const lab = await open(page);
  for (let number = 0; number < 10; number++) await lab.paste(`32 %${number} = fneg %99`);
  for (let number = 0; number < 10; number++) {
    await lab.pickFile(file(`${number}.nir`, `32 %${number} = fabs %99`));
    await expect(lab.toast).toContainText(`Opened ${number}.nir`);
  }
  await page.reload();
  await lab.button("Your earlier work").click();
  await expect(page.locator(".earlier-entry", { hasText: "fneg" })).toHaveCount(10);
  // The eighth is on view.
  await expect(page.locator(".earlier-entry", { hasText: "fabs" })).toHaveCount(7);
});

test("three edited files of 1.9 MB are all kept", async ({ page, context }) => {
  const lab = await open(page);
  const padding = `// ${"x".repeat(96)}\n`.repeat(19_000);
  const names = ["a", "b", "c"];
  for (const name of names) {
    await lab.pickFile(file(`${name}.nir`, `${MINE}\n${padding}`));
    await expect(lab.toast).toContainText(`Opened ${name}.nir`);
    await lab.editor.press("ControlOrMeta+Home");
    await page.keyboard.insertText(`// edit ${name}\n`);
  }
  await expect.poll(async () => (await stored(page)).includes("// edit c")).toBe(true);
  await page.close();
  const later = await open(await context.newPage());
  for (const name of names) {
    await later.earlier(`${name}.nir`);
    await expect(later.editor).toContainText(`// edit ${name}`);
  }
});

test("a large log survives a reload, and a paste over it survives the log", async ({ page }) => {
  const lab = await open(page);
  const log = data("logs/print-23.3-printf-loop.log");
  await lab.pickFile(file("big.log", log.repeat(Math.ceil(3e6 / log.length))));
  await page.locator(".pass-log").getByRole("button").nth(3).click();
  const panel = page.getByRole("region", { name: "Shaders" });
  const [dumps, step] = [
    await panel.getByText(/\d+ dumps/).innerText(),
    panel.locator("[aria-current=true] .name"),
  ];
  const name = await step.innerText();
  await expect(lab.result).toContainText(`After · ${name}`);
  await page.reload();
  await expect(panel).toContainText(dumps);
  await expect(step).toHaveText(name);

  await lab.paste(MINE);
  await expect(panel).toHaveCount(0);
  await lab.button("Undo").click();
  await page.locator(".pass-log").getByRole("button").nth(1).click();
  await expect(panel).toContainText(dumps);
  await lab.earlier(MINE);
  await expect(lab.editor).toHaveText(MINE);
});

test("a preset and the passes line keep the options, and can be undone", async ({ page }) => {
  const lab = await open(page);
  const size = page.getByLabel("max_buffer_size");
  await size.fill("100");
  await lab.editor.press("ControlOrMeta+Home");
  await page.keyboard.press("End");
  await page.keyboard.type(", lower_amul");
  await expect(lab.pass("lower_amul")).toBeChecked();
  await expect(size).toHaveValue("100");

  await lab.button("Presets").click();
  await page.getByRole("button", { name: "A GPU with 24-bit multiplies" }).click();
  await expect(lab.pass("lower_explicit_io")).toBeChecked();
  await lab.pass("lower_printf").check();
  await expect(size).toHaveValue("100");
  await lab.button("Undo").click();
  await expect(lab.pass("lower_explicit_io")).toHaveCount(0);

  await lab.paste(`// passes: lower_printf\n${MINE}`);
  await expect(size).not.toHaveValue("100");
});

test("a double click on Undo goes back once", async ({ page }) => {
  const lab = await open(page);
  await lab.example("Taking a float apart");
  await lab.example("When 24 bits are enough");
  await lab.button("Undo").dblclick();
  await expect(lab.pass("lower_frexp")).toBeChecked();
  await page.goBack();
  await expect(lab.editor).toContainText("decl_printf");
});

test("a link with a selection stays in the address bar, and survives a reload", async ({
  page,
  browser,
}) => {
  const lab = await open(page);
  await lab.lines("after", ".added").nth(2).click();
  const [link, line] = [await lab.share(), await lab.lines("after", ".selected").innerText()];
  const other = await (await browser.newContext()).newPage();
  const reader = await open(other, link);
  for (let loads = 0; loads < 2; loads++) {
    await expect(reader.lines("after", ".selected")).toHaveText(line, { useInnerText: true });
    await other.reload();
    expect(other.url()).toBe(link);
  }
});

test("a long input survives Back, Forward and a reload", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(file("long.nir", `${MINE}\n${"// a long remark\n".repeat(20_000)}`));
  await expect(lab.toast).toContainText("Opened long.nir");
  await page.goBack();
  await expect(lab.editor).toContainText("decl_printf");
  await page.goForward();
  await lab.pass("lower_frexp").check();
  await page.reload();
  await expect(lab.editor).toContainText(MINE);
  await expect(lab.pass("lower_frexp")).toBeChecked();
});
