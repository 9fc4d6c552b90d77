import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { expectAccessible, open } from "./lab.js";

const example = async (page, name) => open(page, `./?first=${name}`);
const block = (page, name) => page.getByRole("option", { name: new RegExp(`^${name},`) });
const namesOf = (blocks) =>
  blocks.evaluateAll((all) => all.map((it) => it.ariaLabel.split(",")[0]).join(" "));
const walk = (page) => page.getByRole("region", { name: "Steps of the analysis" });

async function savedFigure(page, lab) {
  await lab.save("Save as a figure");
  const download = page.waitForEvent("download");
  await lab.button("Save SVG").click();
  const svg = readFileSync(await (await download).path(), "utf8");
  await lab.button("Close").click();
  return svg;
}

test("a selected block shades what it dominates, and outlines its frontier", async ({ page }) => {
  const lab = await example(page, "49-sccp");
  await lab.pass("opt_sccp").uncheck();
  await lab.showGraph();
  await block(page, "b4").click();
  await expect(lab.result).toContainText("b4 dominates b5, b6, b7 and b8, shaded");
  expect(await namesOf(page.locator(".block.shaded"))).toBe("b4 b5 b6 b7 b8");
  expect(await namesOf(page.locator(".block:has(.frontier)"))).toBe("b1");

  await page.getByLabel("Live values").check();
  await expect(block(page, "b2")).toContainText("live in: %4, %5");
  await expect(block(page, "b2")).toContainText("live out: %5, %7");
  await expectAccessible(page);
  expect(await savedFigure(page, lab)).toContain("out:");
});

test("a variable steps from its stores to its phis", async ({ page }) => {
  await page.goto("./?lesson=dominance&step=3");
  await expect(walk(page)).toContainText("shade is stored in b0 and b2");
  await page.getByRole("button", { name: "Next step" }).click({ clickCount: 2 });
  await expect(walk(page)).toContainText("The frontier of b2 is b4");
  await walk(page).getByRole("slider").press("End");
  await expect(walk(page)).toContainText("shade gets a phi in b4 and b6");
  await page.getByLabel("Step through an analysis").selectOption({ label: "Phis of slope" });
  await walk(page).getByRole("slider").press("End");
  await expect(walk(page)).toContainText("slope needs no phi. One in b6 would be dead");
});

test("the worklist of opt_sccp shows each value's level", async ({ page }) => {
  const lab = await example(page, "49-sccp");
  await lab.button("Step through its worklist").click();
  const levels = block(page, "b1").locator(".level");
  await expect(levels).toHaveText(["⊤", "⊤", "⊤"]);
  await lab.button("Next step").click({ clickCount: 2 });
  await expect(levels).toHaveText(["1", "0", "false"]);
  await expect(walk(page).locator(".worklist")).toContainText("b1 → b3");
  await walk(page).getByRole("slider").press("End");
  await expect(levels).toHaveText(["1", "⊥", "false"]);
  expect(await namesOf(page.locator(".block.faint"))).toBe("b2");
  await expectAccessible(page);
  expect(await savedFigure(page, lab)).toContain("⊥");
});

test("the slider makes spills appear, and the bars show the registers", async ({ page }) => {
  const lab = await example(page, "50-registers");
  await lab.plain.check();
  await lab.button("Live ranges").click();
  const [slider, card] = [page.getByLabel("Slider for count"), lab.card("allocate_registers")];
  await slider.fill("5");
  // The product is read after the loop, so its phi keeps its register while the next one is made.
  await expect(card).toContainText("5 registers, 1 copy, no spills");
  await expect(lab.result).toContainText("At most 5 values live at once");
  await expect(lab.result).toContainText(/r\d = imul r\d, r\d/);
  await slider.press("ArrowLeft");
  await expect(card).toContainText("1 value spilled");
  await expect(lab.result).toContainText("@load_scratch");
  await expect(page.locator("[data-value=r3]").first()).toBeVisible();
  await expect(page.locator("[data-value=r4]")).toHaveCount(0);
  await expectAccessible(page);
  expect(await savedFigure(page, lab)).toContain("@load_scratch");
  await slider.fill("1");
  await expect(card).toContainText("count=1 is too small");
});

for (const width of [1280, 1000, 375]) {
  test(`After is not cut off at ${width} px, with previews or whole code`, async ({ page }) => {
    await page.setViewportSize({ width, height: 800 });
    const lab = await example(page, "49-sccp");
    await lab.showGraph();
    const canvas = page.getByRole("listbox", { name: "Control-flow graph" });
    for (const isWhole of [false, true]) {
      await page.getByLabel("Whole code").setChecked(isWhole);
      await expect(page.getByRole("group", { name: "After", exact: true })).toBeVisible();
      await expect.poll(() => canvas.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    }
    await expect(canvas).not.toContainText("more");
  });
}
