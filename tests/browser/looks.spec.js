import { expect, test } from "@playwright/test";
import { dataPath, expectAccessible, open } from "./lab.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme });
    const lab = await open(page);
    await expectAccessible(page);

    await lab.showGraph();
    await page.locator(".block.added").first().click();
    await lab.button("More").click();
    await expectAccessible(page);
    await page.keyboard.press("Escape");

    for (const item of ["Embed…", "Keyboard shortcuts"]) {
      await lab.more(item);
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }

    await lab.paste("32 %1 = fmull %0, %0\n32 %2 = fneg %1\n32 %3 = ");
    await page.keyboard.type("fa");
    await expect(page.locator(".cm-completionInfo")).toBeVisible();
    await expect(page.locator(".fix").first()).toBeVisible();
    await expectAccessible(page);
    for (const key of ["Escape", "ArrowUp", "End", "F1"]) await page.keyboard.press(key);
    await expect(page.locator(".floating-help")).toContainText("Operand");
    await expectAccessible(page);

    await page.getByRole("tab", { name: "Changes" }).click();
    await lab.pickFile(dataPath("logs/print-22.3-amul-small-large.log"));
    await expect(page.locator(".timeline")).toBeVisible();
    await expectAccessible(page);

    await open(page, "./?embed=input");
    await expectAccessible(page);
  });
}

test("the chosen theme is remembered", async ({ page }) => {
  await (await open(page)).button("Use the dark theme").click();
  await page.reload();
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(22, 23, 28)");
});

test("on a phone, each panel has a tab and nothing sticks out", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  const lab = await open(page);
  for (const [tab, content] of [
    ["Input", lab.editor],
    ["Passes", page.getByLabel("max_buffer_size")],
    ["Result", lab.lines("after", ".added").first()],
  ]) {
    await lab.button(tab).click();
    await expect(content).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
  await lab.showGraph();
  await expect(lab.button("Save as SVG")).toBeInViewport({ ratio: 1 });
  await lab.button("Input").click();
  await lab.paste("32 %1 = fneg %0");
  await lab.example("When 24 bits are enough");
  await expect(lab.button("Your earlier work")).toBeVisible();
  await lab.more("Large type");
  await lab.more("Keyboard shortcuts");
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
