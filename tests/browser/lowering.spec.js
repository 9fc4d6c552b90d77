import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, open, PRINTF_DUMP } from "./lab.js";

test("paste, lower, set options, share, and see the same in another profile", async ({
  page,
  browser,
}) => {
  const lab = await open(page);
  await expect(page.getByLabel("max_buffer_size")).toBeInViewport();
  await expect(page.getByLabel("treat_doubles_as_floats")).toBeInViewport();
  await lab.pass("lower_printf").uncheck();
  await lab.paste(PRINTF_DUMP);
  await expect(lab.card("lower_printf")).toContainText("applies");
  await expect(lab.card("lower_frexp")).not.toContainText("applies");

  await lab.pass("lower_printf").check();
  await page.getByLabel("max_buffer_size").fill("64");
  await expect(lab.lines("after", ".touched")).toHaveText([/load_const \(0x00000024 = 36\)/]);
  await page.getByLabel("treat_doubles_as_floats").check();
  await expect(lab.lines("after", ".touched").filter({ hasText: "f2f32" })).toHaveCount(2);
  await lab.button("Unified").click();
  await lab.card("lower_printf").getByTitle("View only this step").click();

  const link = await lab.share();
  expect(link.length).toBeLessThanOrEqual(850);
  const second = await (await browser.newContext()).newPage();
  const other = await open(second, link);
  await expect(second.getByLabel("max_buffer_size")).toHaveValue("64");
  await expect(second.getByLabel("treat_doubles_as_floats")).toBeChecked();
  await expect(other.timeline.getByRole("heading")).toHaveText("lower_printf");
  await expect(other.button("Unified")).toHaveAttribute("aria-pressed", "true");
  await expect(other.result.locator(".counts")).toHaveText(
    await lab.result.locator(".counts").innerText(),
  );
  await expect(other.toast).toHaveCount(0);
});

test("every example shows a change", async ({ page }) => {
  const lab = await open(page);
  const titles = await page.locator("#examples button span").allTextContents();
  expect(titles.length).toBeGreaterThanOrEqual(await page.locator("#add-pass button").count());
  for (const title of titles) {
    await lab.example(title);
    await expect(lab.editor).toContainText(title);
    // Two dumps have no passes.
    const counts = title.includes("real fault") ? lab.result : page.locator(".step.on");
    await expect(counts.locator(".counts").first()).toBeVisible();
    await expect(page.locator(".banner")).toHaveCount(0);
  }
});

test("a selected line lights up its relatives and says why it is there", async ({ page }) => {
  const lab = await open(page);
  await lab.lines("after").filter({ hasText: "= ult" }).click();
  await expect(page.locator(".inspector")).toContainText("offsets below 1048576 - 8 - 8 = 1048560");
  await expect(lab.lines("before", ".related")).toHaveText([/@printf/]);
  await lab.lines("before", ".removed").click();
  await expect(lab.lines("after", ".related").filter({ hasText: "deref_atomic" })).toHaveCount(1);
});

test("changes are marked down to the operand, and keys jump between them", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(data("passes/amul-small-large.before.nir"));
  await expect(lab.lines("after", ".changed").locator("mark")).toHaveText(["imul24", "imul"]);
  await expect(lab.lines("after", ".changed").locator(".sign")).toHaveText(["~", "~"]);
  await page.getByRole("region", { name: "Before and after" }).focus();
  for (const [key, value] of [
    ["n", "%10"],
    ["n", "%18"],
    ["p", "%10"],
  ]) {
    await page.keyboard.press(key);
    await expect(lab.lines("after", ".selected")).toContainText(`${value} = imul`);
  }
  await expect(lab.result).not.toContainText("source_sha1");
  await page.locator(".fold").first().click();
  await expect(lab.result).toContainText("source_sha1");
});

test("passes are reordered by key and by dragging, and added twice", async ({ page }) => {
  const lab = await open(page);
  const names = page.locator(".step-head .name");
  await lab.button("Reorder lower_printf").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await expect(names.nth(2)).toHaveText("lower_printf");
  await lab.button("Reorder cleanup").dragTo(lab.card("lower_io"));
  await expect(names.first()).toHaveText("cleanup");

  await lab.addPass("lower_printf");
  await expect(page.locator(".step").last()).toContainText("No change: found no @printf");
  await lab.button("Remove lower_printf #2").click();
  await expect(lab.pass("lower_printf")).toHaveCount(1);
});

test("a preset takes an early dump all the way, and survives a link", async ({ page, browser }) => {
  const lab = await open(page);
  await lab.paste(data("dumps/mesa-26.2/own-vk-amul-small-large-early.nir"));
  await lab.button("Presets").click();
  await page.getByRole("button", { name: "A GPU with 24-bit multiplies" }).click();
  await expect(page.locator(".preset-note")).toContainText("makes the amuls");
  await expect(lab.card("lower_amul").locator(".counts")).not.toContainText("~0");
  await expect(lab.card("lower_explicit_io")).toContainText("is a guess");

  const names = (page) => page.locator(".step.on .step-head .name");
  const second = await (await browser.newContext()).newPage();
  await open(second, await lab.share());
  await expect(names(second)).toHaveText(await names(page).allTextContents());

  await lab.pass("lower_explicit_io").uncheck();
  await expect(lab.card("lower_amul")).toContainText("no change");
  await expect(page.locator(".preset-note")).toHaveCount(0);
});

test("a pass from a group goes in at its usual place, and can be put back", async ({ page }) => {
  const lab = await open(page);
  await lab.addPass("lower_vars_to_ssa applies");
  await expect(page.locator(".step-head .name").nth(1)).toHaveText("lower_vars_to_ssa");
  await expect(lab.pass("lower_vars_to_ssa")).toBeFocused();
  await expect(lab.card("lower_vars_to_ssa").locator(".counts")).toBeVisible();
  await lab.button("Remove lower_vars_to_ssa").click();
  await expect(lab.pass("lower_vars_to_ssa")).toHaveCount(0);
});

test("cleanup unfolds into its rounds, and each pass in them can be viewed", async ({ page }) => {
  const lab = await open(page);
  await lab.example("Each clean-up makes work for the next");
  const rounds = page.getByRole("list", { name: "Rounds" });
  await expect(rounds.getByRole("heading")).toHaveText(["Round 1", "Round 2"]);
  await rounds.getByRole("button", { name: "opt_algebraic" }).click();
  await expect(lab.lines("before", ".removed")).toHaveText([/= imul/]);
  await lab.lines("before", ".removed").click();
  await expect(page.locator(".inspector")).toContainText("imul(a, 1) is a");

  await lab.button("All passes").click();
  await expect(rounds.getByRole("button", { pressed: true })).toHaveCount(0);
  await lab.button("Details of cleanup").click();
  await expect(rounds).toHaveCount(0);
});

test("the result can be copied and downloaded", async ({ page }) => {
  const lab = await open(page);
  await lab.save("Copy the result");
  await expect(lab.toast).toContainText("Result copied.");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toMatch(/^shader: MESA_SHADER_KERNEL[\s\S]*@deref_atomic/);
  const download = page.waitForEvent("download");
  await lab.save("Download the result");
  expect(readFileSync(await (await download).path(), "utf8")).toBe(copied);
});

test("a dropped file opens, with its own passes", async ({ page }) => {
  const lab = await open(page);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.nir"));
      return transfer;
    },
    data("passes/frexp-f32--nonfinite.before.nir").replaceAll("\n", "\r\n"),
  );
  await lab.editor.dispatchEvent("drop", { dataTransfer });
  await expect(page.getByLabel("keep_nonfinite")).toBeChecked();
  await expect(lab.result).toContainText("fisfinite");
});

test("a pass is found by its job, and divergence analysis gives a reason for each mark", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste("impl main {\n32 %0 = @load_local_invocation_index\n32 %1 = ineg %0\n}");
  await lab.button("Add").click();
  const search = page.getByRole("searchbox", { name: "Find a pass" });
  await search.fill("teleport");
  await expect(page.getByText("No pass has these words.")).toBeVisible();
  await search.fill("Lanes agree");
  await expect(page.locator("#add-pass button")).toHaveText([/^divergence_analysis/]);
  await page.locator("#add-pass button").click();
  await lab.result.locator(".line", { hasText: /div 32 +%1/ }).click();
  await expect(lab.result).toContainText("it reads %0, which is div");
});

test("a pass as published says so, and a preset corrects it", async ({ page }) => {
  const lab = await open(page);
  const verdict = page.getByRole("region", { name: "Verdict" });
  await expect(verdict).toContainText("No difference");
  await page.getByRole("radio", { name: "As published" }).check();
  await expect(verdict).toContainText("A known hole");
  await lab.button("Details of lower_printf").click();
  await expect(lab.card("lower_printf")).toContainText("As published, with its known hole");
  await lab.button("Presets").click();
  await page.getByRole("button", { name: "An OpenCL kernel" }).click();
  await expect(verdict).toContainText("No difference");
  await expect(lab.card("lower_printf")).not.toContainText("known hole");
});
