import { truncateSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, dataPath, open } from "./lab.js";

const LOG = "logs/print-23.3-printf-loop.log";

test("what is skipped is dimmed, and what is assumed is listed", async ({ page }) => {
  const lab = await open(page);
  await lab.paste("Look:\n> 32 %5 = frexp_sig %4");
  await expect(page.locator(".skipped")).toHaveText(["Look:", ">"]);
  await expect(page.getByLabel("Problems in the input")).toContainText("%4 is never defined");
  await lab.pass("lower_frexp").check();
  await expect(lab.result).toContainText("0x807fffff");
});

test("several shaders get a picker", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(data("pastes/multi-shader.txt"));
  await expect(lab.result).toContainText("MESA_SHADER_VERTEX");
  await page.getByLabel("Shader", { exact: true }).selectOption("1");
  await expect(lab.result).toContainText("MESA_SHADER_FRAGMENT");
});

test("among thousands of shaders, two choices reach any", async ({ page }) => {
  const lab = await open(page);
  const shader = (n) =>
    `shader: MESA_SHADER_VERTEX\nname: s${n}\nimpl main {\n32 %0 = undefined\n}\n`;
  await lab.paste(Array.from({ length: 2500 }, (_, n) => shader(n)).join(""));
  const picker = page.getByLabel("Shader", { exact: true });
  // Every 50th, and the 49 after the first.
  await expect(picker.locator("option")).toHaveCount(99);
  await picker.selectOption("2450");
  await picker.selectOption("2499");
  await expect(lab.result).toContainText("name: s2499");
});

test("a timeline names the passes in the log's order, idle ones too", async ({ page }) => {
  const lab = await open(page);
  const state = (op) => `shader: MESA_SHADER_VERTEX\nimpl main {\n32 %0 = ${op}\n}\n`;
  const [first, second] = [state("undefined"), state("load_const (0x1)")];
  await lab.paste(`nir_a\n${first}nir_b\nnir_c\nnir_d\n${second}nir_e\nnir_f\n`);
  await expect(page.locator(".timeline .name")).toHaveText([..."abcdef"].map((x) => `nir_${x}`));
  await expect(page.locator(".timeline button .name")).toHaveText(["nir_a", "nir_d"]);
});

test("a log is a timeline to search, share and take input from", async ({ page, browser }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath(LOG));
  await expect(page.locator(".timeline .idle").first()).toHaveText(
    "nir_lower_variable_initializers",
  );
  await page.getByLabel("Find an op").fill("printf");
  await page.locator(".op-search").getByRole("button", { name: "nir_lower_printf" }).click();
  await expect(lab.result).toContainText("After · nir_lower_printf");
  await expect(
    lab.lines("before", ".removed").filter({ hasText: "@printf" }).first(),
  ).toBeVisible();

  const second = await (await browser.newContext()).newPage();
  const other = await open(second, await lab.share());
  await expect(second.getByRole("region", { name: "Shaders" })).toContainText("2 dumps");
  await expect(other.result.locator(".counts")).toHaveText(
    await lab.result.locator(".counts").innerText(),
  );

  await page.getByRole("region", { name: "Timeline" }).press("ArrowUp");
  await expect(lab.result).not.toContainText("After · nir_lower_printf");
  await lab.button("Use as input").click();
  await expect(page.getByRole("region", { name: "Shaders" })).toHaveCount(0);
  await expect(lab.card("lower_printf").locator(".counts")).toContainText("−2");
});

test("two separate dumps can be compared", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("passes/amul-threshold.before.nir"));
  await expect(lab.pass("lower_amul")).toBeChecked();
  await lab.pickFile(dataPath("passes/amul-threshold.after.nir"), "Compare with…");
  await expect(lab.result).toContainText("After · amul-threshold.after.nir");
  await expect(lab.result.locator(".counts")).toHaveText("+0 −0 ~2");
});

test("a 100 MB log opens with a progress bar, and a larger file is refused", async ({
  page,
}, info) => {
  const lab = await open(page);
  const file = info.outputPath("huge.log");
  writeFileSync(file, data(LOG).repeat(Math.ceil(100e6 / data(LOG).length)));
  await lab.pickFile(file);
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expect(lab.result).toContainText("After · nir_opt_deref", { timeout: 60_000 });
  await page.locator(".timeline").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator(".timeline").getByRole("button", { name: "nir_lower_printf" }).last().click();
  await expect(lab.result).toContainText("After · nir_lower_printf");

  truncateSync(file, 2 ** 28 + 1);
  await lab.pickFile(file);
  await expect(lab.toast).toContainText("256 MiB");
  await expect(lab.result).toContainText("After · nir_lower_printf");
  truncateSync(file);
});
