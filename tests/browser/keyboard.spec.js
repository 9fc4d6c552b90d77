import { expect, test } from "@playwright/test";
import { open } from "./lab.js";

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
