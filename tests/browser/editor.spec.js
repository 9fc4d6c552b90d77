import { expect, test } from "@playwright/test";
import { open } from "./lab.js";

const SHADER =
  "32 %7 = load_const (4)\n32 %3 = @load_ssbo (%7, %7) (align_mul=4)\n32 %5 = iadd %3, %7";

test("hover explains ops, operands and indices, in the input and in the result", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste(SHADER);
  await expect(page.locator(".definition")).toBeVisible();
  for (const [token, expected] of [
    [lab.editor.getByText("@load_ssbo"), "Reads from a storage buffer"],
    [lab.editor.getByText("%7").nth(2), "Operand offset of load_ssbo"],
    [lab.editor.getByText("align_mul"), "a multiple of this many bytes"],
    [lab.lines("after").getByText("iadd"), "Adds two integers"],
  ]) {
    await page.mouse.move(0, 0);
    await expect(page.locator(".help-card")).toHaveCount(0);
    await token.hover();
    await expect(page.locator(".help-card")).toContainText(expected);
  }
});

test("a value's definition and uses light up, and keys jump between them", async ({ page }) => {
  const lab = await open(page);
  const line = page.locator(".cm-activeLineGutter");
  await lab.paste(SHADER);
  await expect(page.locator(".definition")).toHaveText("%7");
  await expect(page.locator(".use")).toHaveText(["%7", "%7", "%7"]);
  await page.keyboard.press("F12");
  await expect(line).toHaveText("1");
  await page.keyboard.press("Shift+F12");
  await expect(line).toHaveText("2");
  await page.keyboard.press("Home");
  await expect(page.locator(".use")).toHaveCount(0);
});

test("a beginner writes a shader with completion", async ({ page }) => {
  const lab = await open(page);
  const accept = async (label) => {
    const option = page.locator(
      ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected=true]",
    );
    await expect(option).toContainText(label);
    await option.click();
  };
  await lab.paste("32 %9 = load_const (1.5)\n");
  await expect(page.locator(".line").first()).toContainText("%9");
  await page.keyboard.press("Control+Space");
  await accept("32 %10 =");
  await page.keyboard.type("fmu");
  await accept("fmul");
  await page.keyboard.type("9");
  await page.keyboard.press("Tab");
  await page.keyboard.type("%9");
  await expect(lab.editor).toContainText("32 %10 = fmul %9, %9");
  await expect(lab.result).toContainText("fmul %9 (1.500000), %9 (1.500000)");
});

test("quick fixes apply by click and by key, and can be undone", async ({ page }) => {
  const lab = await open(page);
  await lab.paste("%x = load_const (1.5)\n%y = fmull %x, %x");
  await page.getByRole("button", { name: "Spell it as NIR" }).click();
  // Until it is gone, the fixes on offer are those for the old text.
  await expect(lab.button("Spell it as NIR")).toBeHidden();
  await expect(lab.button("Change to fmul")).toBeVisible();
  await page.keyboard.press("F8");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(lab.editor).toContainText("32 %1 = fmul %0, %0");
  await expect(page.getByLabel("Problems in the input")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(lab.editor).toContainText("32 %1 = fmull %0, %0");
});

test("a pass's warning about a guessed struct has a fix", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(
    [
      "decl_var uniform INTERP_MODE_NONE none Light light (0, 0, 0)",
      "32 %0 = deref_var &light (uniform Light)",
      "32 %1 = deref_struct &%0->power (uniform float)",
      "32 %2 = @load_deref (%1)",
    ].join("\n"),
  );
  await lab.pass("lower_io").check();
  await lab.button("Add this line").click();
  await expect(lab.editor).toContainText("decl_struct Light { float power; }");
  await expect(lab.card("lower_io")).not.toContainText("a guess");
});

test("an empty editor is no error, and invites a paste", async ({ page }) => {
  const lab = await open(page);
  await lab.editor.press("ControlOrMeta+a");
  await lab.editor.press("Delete");
  await expect(lab.result).toContainText("Paste some NIR");
  await expect(page.getByLabel("Problems in the input")).toHaveCount(0);
  await lab.button("Paste a dump").click();
  await expect(lab.editor).toBeFocused();
});
