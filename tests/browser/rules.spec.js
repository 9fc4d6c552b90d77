import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { open, retype } from "./lab.js";

const editorOf = (page) => page.getByRole("textbox", { name: "Rules" });
const verdictsOf = (page) => page.getByRole("region", { name: "Verdicts" });

test("rules are judged as they are typed, and a counterexample can be run", async ({ page }) => {
  const lab = await open(page);
  await lab.more("Rules…");
  await lab.button("Start with three examples").click();
  await expect(verdictsOf(page)).toContainText("1 proved, 2 wrong");
  await expect(verdictsOf(page)).toContainText("proved at 8, 16, 32 and 64 bits");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);

  await retype(editorOf(page), "(('iadd', a, 0), ('inegg', a)),");
  await expect(verdictsOf(page)).toContainText("mistake");
  await expect(editorOf(page).locator(".cm-lintRange-error")).toContainText("inegg");

  await retype(editorOf(page), "(('ieq', ('imul@32', a, 3), 1), False),");
  await expect(page.getByRole("table", { name: "Counterexample" })).toContainText("0xaaaaaaab");
  await lab.button("Run these values").click();
  await expect(lab.editor).toContainText("0xaaaaaaab");
  await expect(page.getByRole("tab", { name: "Run" })).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("Differs");
});

test("the solver finds a wrong rule at work, and proves the mended pass, also in a link", async ({
  page,
  browser,
}) => {
  const lab = await open(page);
  await lab.example("A pass of your own");
  const verdict = page.getByRole("region", { name: "Verdict", exact: true });
  await expect(verdict).toContainText("Differs after apply_rules");
  await lab.button("Edit and prove").click();
  await retype(editorOf(page), "# <b>Eight</b>\n(('imul', a, 8), ('ishl', a, 3)),");
  await expect(verdictsOf(page)).toContainText("1 proved");
  await page.keyboard.press("Escape");
  await expect(verdict).toContainText("Proved");
  await lab.lines("after").filter({ hasText: "ishl" }).click();
  await expect(lab.result).toContainText("the rule in line 2");

  await lab.button("Share").click();
  await expect(page).toHaveURL(/#v/);
  const other = await (await browser.newContext()).newPage();
  await (await open(other, page.url())).button("Edit and prove").click();
  await expect(editorOf(other)).toContainText("# <b>Eight</b>");
});

test("the editor of rules leaves the main editor its styles", async ({ page }) => {
  const lab = await open(page);
  await lab.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("\n32 %99 = f");
  const styleOfCompletions = async () => {
    const list = page.locator(".cm-tooltip-autocomplete ul");
    await expect(async () => {
      await lab.editor.press("Control+Space");
      await expect(list).toBeVisible({ timeout: 1000 });
    }).toPass();
    const style = await list.evaluate((element) => getComputedStyle(element).whiteSpace);
    await page.keyboard.press("Escape");
    return style;
  };
  expect(await styleOfCompletions()).toBe("nowrap");
  await lab.more("Rules…");
  await retype(editorOf(page), "# Eight\n(('imul', a, 8), a),");
  await expect(editorOf(page).locator("[class^=token-]")).toHaveClass([
    "token-comment",
    "token-op",
    "token-number",
  ]);
  await lab.button("Close").click();
  expect(await styleOfCompletions()).toBe("nowrap");
});

test("an expansion is completed as it is typed, and judged", async ({ page }) => {
  const lab = await open(page);
  await lab.more("Rules…");
  await editorOf(page).pressSequentially("expand %r = ineg %number { yield isub 0, %nu");
  await expect(page.getByRole("option", { name: "%number" })).toBeVisible();
  await retype(editorOf(page), "expand %r = ineg %x { yield isub 0, %x }");
  await expect(verdictsOf(page)).toContainText("proved at 8, 16, 32 and 64 bits");
  await retype(editorOf(page), "expand %r = ineg %x { yield inot %x }");
  await expect(page.getByRole("table", { name: "Counterexample" })).toContainText("the expansion");
});

test("an op that nirlab lacks is defined from its stub, and a link keeps that", async ({
  page,
  browser,
}) => {
  const state = (pass, op) => `${pass}
shader: MESA_SHADER_COMPUTE
decl_function main () (entrypoint)
impl main {
    block b0:
    32 %0 = load_const (0x00000000)
    32 %1 = @load_ssbo (%0, %0)
    32 %2 = ${op}
    @store_ssbo (%2, %0, %0)
}
`;
  const lab = await open(page);
  await lab.paste(state("nir_opt_dce", "iadd %1, %1") + state("xyz_nir_fuse", "@twice_xyz (%1)"));
  const verdictOf = (page) => page.getByRole("region", { name: "Verdict", exact: true });
  await lab.button("Define this op").click();
  const editor = page.getByRole("textbox", { name: "Definitions" });
  await expect(editor).toContainText("expand %result = @twice_xyz (%a) {");
  await expect(page.getByRole("region", { name: "Mistakes" })).toContainText("1 mistake");
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
  await retype(editor, "expand %result = @twice_xyz (%a) { yield ishl %a, 2 }");
  await page.keyboard.press("Escape");
  await expect(verdictOf(page)).toContainText("Differs");
  await lab.button("Edit the definitions").click();
  await retype(editor, "expand %result = @twice_xyz (%a) { yield ishl %a, 1 }");
  await page.keyboard.press("Escape");
  await expect(verdictOf(page)).toContainText("what the given definitions say");

  await lab.button("Share").click();
  await expect(page).toHaveURL(/#v/);
  const other = await (await browser.newContext()).newPage();
  await open(other, page.url());
  await expect(verdictOf(other)).toContainText("No difference");
});
