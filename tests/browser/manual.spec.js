import { expect, test } from "@playwright/test";
import { expectAccessible, open } from "./lab.js";

test("the help leads to the manual, and the manual back to the playground", async ({ page }) => {
  await open(page, "./");
  await page.getByRole("button", { name: "More" }).first().click();
  await page.getByRole("button", { name: "Keyboard shortcuts" }).click();
  const opening = page.context().waitForEvent("page");
  await page.getByRole("link", { name: "The manual" }).click();
  const manual = await opening;

  await manual.getByRole("link", { name: "A first lowering" }).click();
  await expect(manual.getByRole("heading", { level: 1 })).toHaveText("A first lowering");
  await expect(manual.locator("main img").first()).not.toHaveJSProperty("naturalWidth", 0);
  await expectAccessible(manual);

  await manual.getByRole("link", { name: "Open the playground" }).click();
  await expect(manual.getByRole("region", { name: "Verdict" })).toBeVisible();
});

test("each page of the manual fits a phone, and has all that it links to", async ({
  page,
  request,
  baseURL,
}) => {
  await page.setViewportSize({ width: 375, height: 700 });
  const addresses = new Set([`${baseURL}manual/index.html`]);
  for (const address of addresses) {
    expect((await request.get(address)).status(), address).toBe(200);
    if (!address.endsWith(".html")) continue;
    await page.goto(address);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), address).toBe(375);
    const targets = await page
      .locator("main a, main img")
      .evaluateAll((all) => all.map((element) => element.href ?? element.src));
    for (const target of targets) {
      if (target.startsWith(baseURL)) addresses.add(target.split("#")[0]);
    }
  }
  expect(addresses).toContain(`${baseURL}manual/glossary.html`);
});
