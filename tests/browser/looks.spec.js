import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { dataPath, open } from "./lab.js";

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    const lab = await open(page);
    const findings = async () =>
      (await new AxeBuilder({ page }).analyze()).violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html}`),
      );
    expect(await findings()).toEqual([]);
    await lab.pickFile(dataPath("logs/print-22.3-amul-small-large.log"));
    await expect(page.locator(".timeline")).toBeVisible();
    expect(await findings()).toEqual([]);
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
});
