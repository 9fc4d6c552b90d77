// The plain form, captions, the timeline, pins and presenting.

import { expect, test } from "@playwright/test";
import { dataPath, expectAccessible, open } from "./lab.js";

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const topOf = async (locator) => (await locator.first().boundingBox()).y;

const SUM = `// passes: lower_vars_to_ssa, lower_frexp, cleanup, convert_from_ssa
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { uint n; uint total; };
void main() {
  uint sum = 0;
  for (uint i = 0; i < n; i++) sum += i * i;
  total = sum;
}`;

test("examples and source are plain, a dump is not, and a link keeps the choice", async ({
  page,
  context,
}) => {
  const lab = await open(page);
  await expect(lab.result).toContainText("%12 = @deref_atomic iadd (%10, 12)");
  await lab.paste(SUM);
  await expect(lab.result).toContainText("@store_deref (&sum, 0)");
  await lab.paste("32 %0 = load_const (2)\n32 %2 = imul %1, %0");
  await expect(lab.result).toContainText("imul %1, %0 (0x2)");
  await expect(lab.plain).not.toBeChecked();
  await lab.plain.check();
  await expect(lab.result).toContainText("%2 = imul %1, 2");
  const other = await open(await context.newPage(), await lab.share());
  await expect(other.result).toContainText("%2 = imul %1, 2");
});

test("the graph and the stepper follow the switch, and a selection outlasts it", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.lines("after").filter({ hasText: "= ult" }).click();
  await page.keyboard.press("m");
  await expect(lab.lines("after", ".selected")).toContainText("ult %12, %13 (0xffff0)");
  await page.keyboard.press("m");
  await lab.showGraph();
  await expect(page.locator(".graph")).toContainText("%6 = @printf (1, &args)");
  await page.getByRole("tab", { name: "Run" }).click();
  await lab.button("Step through").click();
  const steps = page.getByRole("region", { name: "Steps before" });
  await expect(steps).toContainText("@printf (1, &args)");
  await lab.plain.uncheck();
  await expect(steps).toContainText("@printf (%5 (0x1), %3)");
});

test("copying plain lines gives Mesa's text", async ({ page }) => {
  const lab = await open(page);
  const [atomic, test] = ["@deref_atomic", "= ult"].map((hasText) =>
    lab.lines("after").filter({ hasText }),
  );
  const mesa =
    /^ +32 +%12 = @deref_atomic .*\n.*%13 = load_const .*\n.*ult %12, %13 \(0xffff0\)\n$/;
  await atomic.click();
  await test.click({ modifiers: ["Shift"] });
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => clipboard(page)).toMatch(mesa);

  await page.keyboard.press("Escape");
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await atomic
    .locator("code")
    .dragTo(test.locator("code"), { sourcePosition: { x: 2, y: 8 }, steps: 4 });
  await page.keyboard.press("ControlOrMeta+c");
  await expect.poll(() => clipboard(page)).toMatch(mesa);
});

test("a removed instruction stands beside its expansion, and each group beside its reason", async ({
  page,
}) => {
  const lab = await open(page);
  const added = (hasText) => lab.lines("after", ".added").filter({ hasText });
  for (const [reason, line] of [
    ["reserve 12 bytes", "@deref_atomic"],
    ["does it fit?", "= ult"],
    ["write the record", "i2i64"],
  ]) {
    expect(await topOf(page.locator(".caption", { hasText: reason }))).toBe(
      await topOf(added(line)),
    );
  }
  await lab.example("Taking a float apart");
  const removed = lab.lines("before", ".removed");
  await expect(removed).toHaveText([/frexp_sig/, /frexp_exp/]);
  expect(await topOf(removed.first())).toBe(await topOf(added("%5 = fabs")));
  expect(await topOf(removed.last())).toBe(await topOf(added("%21 = fabs")));
});

test("keys scrub through the passes that did something, and the stepper follows", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste(SUM);
  const bars = lab.timeline.getByRole("listitem");
  await expect(bars).toHaveText(["input", "lower_vars_to_ssa", "cleanup", "convert_from_ssa"]);
  await expect(lab.timeline).toContainText("1 idle");
  await page.getByRole("tab", { name: "Run" }).click();
  await lab.button("Step through").click();
  const [before, after] = ["before", "after"].map((side) =>
    page.getByRole("region", { name: `Steps ${side}` }),
  );
  await page.keyboard.press(".");
  await expect(lab.timeline.getByRole("heading")).toHaveText("lower_vars_to_ssa");
  await expect(lab.timeline).toContainText(/\d+ → \d+ instructions \d+ → \d+ steps .*\d+ live/);
  // The stepper starts at the end, and draws only the lines near there.
  await expect(after).toContainText("@store_deref (%33, sum.35)");
  await expect(before).toContainText("@load_deref (&sum)");
  await lab.timeline.press("End");
  await expect(after).toContainText("@load_reg");
  await expect(before).toContainText("@store_deref (%33, sum.35)");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press(",");
  await expect(lab.timeline.getByRole("heading")).toHaveText("lower_vars_to_ssa");
  await expectAccessible(page);
});

test("a log has the same timeline", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("logs/print-23.3-printf-loop.log"));
  await lab.timeline.getByRole("button", { name: "nir_lower_printf" }).click();
  await expect(lab.result).toContainText("After · nir_lower_printf");
  await expect(lab.timeline).toContainText(/\d+ → \d+ instructions .*steps .*live \d+ idle/);
});

test("a pinned value stays lit through all passes, with its history", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(SUM);
  await lab.timeline.getByRole("button", { name: "lower_vars_to_ssa" }).click();
  await lab
    .lines("after")
    .filter({ hasText: /sum\.\d+ = phi/ })
    .click();
  await lab.button("Pin").click();
  const history = page.getByRole("region", { name: "Pinned value" }).getByRole("listitem");
  await expect(history).toHaveText([/^variable/, /^phi/, /^register/]);
  await expect(lab.lines("before", ".lit").filter({ hasText: "&sum" }).first()).toBeVisible();
  await expect(lab.lines("before", ".lit").filter({ hasText: "&i" })).toHaveCount(0);
  await history.last().click();
  await expect(lab.lines("after", ".lit").filter({ hasText: "@decl_reg" })).toHaveCount(1);
  await lab.pass("convert_from_ssa").uncheck();
  await expect(history).toHaveText([/^variable/, /^phi/]);
  await lab.button("Unpin").click();
  await expect(page.locator(".line.lit")).toHaveCount(0);
});

test("a source line lights its NIR inside a fold", async ({ page }) => {
  const lab = await open(page, "./");
  await expect(lab.result).not.toContainText("fcos");
  await page.locator(".cm-line", { hasText: "float wave" }).click();
  await expect(lab.lines("after", ".lit").filter({ hasText: "fcos" })).toBeInViewport();
});

test("one key presents the diff, with the options of the pass in a strip", async ({ page }) => {
  const lab = await open(page, "./?first=2-io");
  await page.keyboard.press("f");
  const whole = await page.evaluate(() => ({ x: 0, y: 0, width: innerWidth, height: innerHeight }));
  await expect.poll(() => lab.result.boundingBox()).toEqual(whole);
  expect(
    (await page.locator(".row:has(.line)").last().boundingBox()).height,
  ).toBeGreaterThanOrEqual(33);
  await page.keyboard.press("ArrowRight");
  await expect(lab.timeline.getByRole("heading")).toHaveText("lower_io");
  await page.getByRole("region", { name: "Options" }).getByLabel("unit").selectOption("vec4");
  await expect(lab.result).toContainText("imul 2, %1");
  await expectAccessible(page);
  await page.locator(".diff").press("Escape");
  await expect(lab.editor).toBeVisible();
  await expect(page.locator("html.large")).toHaveCount(0);
});

test("a lesson's step can be presented too", async ({ page }) => {
  const lab = await open(page, "./?lesson=io&step=4");
  await page.keyboard.press("f");
  const whole = await page.evaluate(() => ({ x: 0, y: 0, width: innerWidth, height: innerHeight }));
  await expect.poll(() => lab.result.boundingBox()).toEqual(whole);
  await page.keyboard.press("f");
  await expect(page.getByRole("region", { name: "Lesson" })).toBeVisible();
});

test("a member of a UBO has its name and its type on its slider", async ({ page }) => {
  const lab = await open(page);
  await expect(page.getByRole("tab")).toHaveText(["Changes", "Run", "Graph"]);
  await lab.paste(`#version 450
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform P { int count; float gain; };
void main() { colour = vec4(float(count) * 0.0, gain, 0.0, 1.0); }`);
  await page.getByRole("tab", { name: "Picture" }).click();
  await expect(page.getByLabel("count, as a number")).toHaveValue("2");
  await expect(page.getByLabel("gain, as a number")).toHaveValue("2.5");
  await page.getByRole("slider", { name: "gain" }).fill("0.2");
  await expect(page.getByLabel("gain, as a number")).toHaveValue("0.2");
  const canvas = page.locator("figure[aria-label=Picture][data-stage=sharp] canvas");
  const green = () => canvas.evaluate((it) => it.getContext("2d").getImageData(0, 0, 1, 1).data[1]);
  await expect.poll(green).toBe(51);
});

test("Run highlights the cell that the verdict names", async ({ page }) => {
  const lab = await open(page);
  await lab.example("Taking a float apart");
  await page.getByRole("radio", { name: "As published" }).check();
  await lab.button("Load counterexample").click();
  const named = page.locator(".run-results [data-side=after] td[aria-current]");
  await expect(named).toBeInViewport();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(
    await named.innerText(),
  );
});

test("an embed never scrolls its host", async ({ page, baseURL }) => {
  // The step points at an option, which it scrolls into view within the frame.
  const frames = ["?lesson=printf&step=5&embed", "?first=1-printf&embed=input"].map(
    (address) => `<iframe src="${baseURL}${address}" width="900" height="420"></iframe>`,
  );
  const body = `<div style="height: 3000px"></div>${frames.join("")}`;
  await page.route("**/course.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(`${baseURL}course.html`);
  const [lesson, example] = [0, 1].map((index) => page.frameLocator("iframe").nth(index));
  await expect(lesson.locator(".run-pair").first()).toBeAttached();
  await expect
    .poll(() => lesson.locator(".sidebar-body").evaluate((it) => it.scrollTop))
    .toBeGreaterThan(0);
  await example.getByRole("tab", { name: "Graph" }).dispatchEvent("click");
  await example.locator(".block").last().dispatchEvent("click");
  await expect(example.locator(".ring.selected")).toBeAttached();
  expect(await page.evaluate(() => scrollY)).toBe(0);
});
