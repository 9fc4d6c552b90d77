import { truncateSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { data, dataPath, file, open } from "./lab.js";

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

test("among thousands of shaders, the search reaches any", async ({ page }) => {
  const lab = await open(page);
  const shader = (n) =>
    `shader: MESA_SHADER_VERTEX\nname: s${n}\nimpl main {\n32 %0 = undefined\n}\n`;
  await lab.paste(Array.from({ length: 2500 }, (_, n) => shader(n)).join(""));
  const picker = page.getByLabel("Shader", { exact: true });
  await expect(picker.locator("option")).toHaveCount(300);
  await page.getByLabel("Find a shader").fill("vertex s249");
  const matches = page.getByRole("list", { name: "Matching shaders" }).getByRole("button");
  await expect(matches).toHaveCount(11);
  await matches.last().click();
  await expect(lab.result).toContainText("name: s2499");
});

test("a timeline names the passes in the log's order, idle ones too", async ({ page }) => {
  const lab = await open(page);
  const state = (op) => `shader: MESA_SHADER_VERTEX\nimpl main {\n32 %0 = ${op}\n}\n`;
  const [first, second] = [state("undefined"), state("load_const (0x1)")];
  await lab.paste(`nir_a\n${first}nir_b\nnir_c\nnir_d\n${second}nir_e\nnir_f\n`);
  await expect(page.locator(".pass-log .name")).toHaveText([..."abcdef"].map((x) => `nir_${x}`));
  await expect(page.locator(".pass-log button .name")).toHaveText(["nir_a", "nir_d"]);
});

test("a log is a timeline to search, share and take input from", async ({ page, browser }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath(LOG));
  await expect(page.locator(".pass-log .idle").first()).toHaveText(
    "nir_lower_variable_initializers",
  );
  await page.getByLabel("Find an op").fill("nir_intrinsic_printf");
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

test("two files opened together are compared, and one without NIR is refused", async ({ page }) => {
  const lab = await open(page);
  const dump = (hash, op) =>
    `shader: MESA_SHADER_VERTEX\nsource_sha1: {${hash}}\nimpl main {\n32 %0 = undefined\n32 %1 = ${op} %0\n}\n`;
  await lab.pickFile([file("a.nir", dump("0x1", "fsin")), file("b.nir", dump("0x2", "fcos"))]);
  await expect(lab.result).toContainText(/Before · a.nir.*After · b.nir/);
  await lab.pickFile(file("notes.txt", "Buy milk.\n"), "Compare with…");
  await expect(lab.toast).toContainText("notes.txt has no NIR");
  await expect(page.getByRole("region", { name: "Shaders" })).toContainText("2 dumps");
});

test("a log opens gzipped and as UTF-16, small or large, and a cut archive says so", async ({
  page,
}) => {
  const lab = await open(page);
  const [small, large] = [data(LOG), data(LOG).repeat(Math.ceil(3e6 / data(LOG).length))];
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  for (const [name, content] of Object.entries({
    "small.gz": gzipSync(small),
    "large.gz": gzipSync(large),
    "small.txt": utf16(small),
    "large.txt": utf16(large),
  })) {
    await lab.example("When 24 bits are enough");
    await expect(lab.result).toContainText("imul24");
    await lab.pickFile(file(name, content));
    await expect(lab.result, name).toContainText("After · nir_opt_deref");
    await expect(page.getByLabel("Plain form"), name).not.toBeChecked();
  }
  await lab.pickFile(file("cut.gz", gzipSync(small).subarray(0, 500)));
  await expect(lab.toast).toContainText("cut off");
  await lab.pickFile(file("bomb.gz", gzipSync(Buffer.alloc(300 << 20), { level: 1 })));
  await expect(lab.toast).toContainText("256 MiB");
});

test("a 100 MB log opens with a progress bar, and a larger file is refused", async ({
  page,
}, info) => {
  const lab = await open(page);
  const huge = info.outputPath("huge.log");
  writeFileSync(huge, data(LOG).repeat(Math.ceil(100e6 / data(LOG).length)));
  // The bar can come and go between two looks from outside, so the page itself watches for it.
  await page.evaluate(() => {
    new MutationObserver(() => {
      window.hadBar ||= document.querySelector("progress")?.checkVisibility();
    }).observe(document.body, { childList: true, subtree: true });
  });
  await lab.pickFile(huge);
  await expect(lab.result).toContainText("After · nir_opt_deref", { timeout: 60_000 });
  expect(await page.evaluate(() => window.hadBar)).toBe(true);
  const timeline = page.locator(".pass-log");
  const top = await timeline.locator("li").first().elementHandle();
  await timeline.evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await top.waitForElementState("hidden");
  await timeline.getByRole("button", { name: "nir_lower_printf" }).last().click();
  await expect(lab.result).toContainText("After · nir_lower_printf");

  truncateSync(huge, 2 ** 28 + 1);
  await lab.pickFile(huge);
  await expect(lab.toast).toContainText("256 MiB");
  await expect(lab.result).toContainText("After · nir_lower_printf");
  truncateSync(huge);
});
