import { expect, test } from "@playwright/test";
import { data, open } from "./lab.js";

test("Shift stretches the selection, with a click or an arrow key", async ({ page }) => {
  const lab = await open(page);
  const [added, selected] = [lab.lines("after", ".added"), lab.lines("after", ".selected")];
  await added.filter({ hasText: "@deref_atomic" }).click();
  await page.keyboard.press("Shift+ArrowDown");
  await page.keyboard.press("Shift+ArrowDown");
  await expect(selected).toHaveCount(3);
  await expect(selected.first()).toContainText("@deref_atomic");
  await added.filter({ hasText: "@load_printf_buffer_address" }).click({ modifiers: ["Shift"] });
  await expect(selected.first()).toContainText("@load_printf_buffer_address");
  await expect(selected.last()).toContainText("@deref_atomic");
  await page.keyboard.press("ArrowDown");
  await expect(selected).toHaveCount(1);
});

test("keys reach the tabs, the editor and the help for a line", async ({ page }) => {
  const lab = await open(page);
  for (const key of ["n", "i"]) await page.keyboard.press(key);
  await expect(page.locator(".help-card")).toContainText("@load_printf_buffer_address");
  await page.keyboard.press("2");
  await expect(page.getByRole("tab", { name: "Run" })).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Graph", selected: true })).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Changes", selected: true })).toBeFocused();
  await page.keyboard.press("e");
  await expect(lab.editor).toBeFocused();
  await page.keyboard.press("3");
  await expect(page.getByRole("tab", { name: "Changes", selected: true })).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(lab.editor).not.toBeFocused();
});

test("the shortcut sheet opens by key and by menu, and can switch the keys off", async ({
  page,
}) => {
  const lab = await open(page);
  const sheet = page.getByRole("dialog", { name: "Keyboard shortcuts" });
  await page.keyboard.press("?");
  await sheet.getByRole("checkbox").uncheck();
  await page.keyboard.press("Escape");
  await expect(sheet).toHaveCount(0);
  await page.keyboard.press("3");
  await lab.button("More").focus();
  for (const key of ["Enter", "ArrowUp", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  await expect(sheet).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(lab.button("More")).toBeFocused();
  await expect(page.getByRole("tab", { name: "Changes", selected: true })).toBeVisible();
});

test("the focus survives Move, Remove and opening a fold", async ({ page }) => {
  const lab = await open(page);
  await lab.button("Move lower_printf down").press("Enter");
  await expect(page.locator(".step-head .name").nth(1)).toHaveText("lower_printf");
  await expect(lab.button("Move lower_printf down")).toBeFocused();
  await lab.button("Move lower_printf up").press("Enter");
  await expect(lab.button("Reorder lower_printf")).toBeFocused();
  await lab.addPass("lower_vars_to_ssa applies");
  await lab.button("Remove lower_vars_to_ssa").press("Enter");
  await expect(page.locator(".step .switch").nth(1)).toBeFocused();

  await lab.paste(
    `// passes: lower_amul\n${data("dumps/mesa-26.2/own-vk-amul-small-large-early.nir")}\n`,
  );
  await lab.addPass("lower_explicit_io");
  await page.locator(".fold").first().press("Enter");
  await expect(page.locator(".diff")).toBeFocused();
});
