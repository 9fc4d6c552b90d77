import { expect, test } from "@playwright/test";
import { open } from "./lab.js";

const side = (page, name) => page.getByRole("group", { name, exact: true });

test("the graph marks new blocks, and stays still when an option changes", async ({ page }) => {
  const lab = await open(page);
  await lab.showGraph();
  const blocks = side(page, "After").getByRole("option");
  await expect(side(page, "Before").getByRole("option")).toHaveCount(1);
  await expect(blocks.filter({ hasText: "new" })).toHaveText([/^b1/, /^b2/, /^b3/]);
  const places = () =>
    blocks.evaluateAll((all) =>
      all.map((block) => block.firstChild.getBoundingClientRect().toJSON()),
    );
  const [before, label] = [await places(), await blocks.nth(1).getAttribute("aria-label")];
  await page.getByLabel("treat_doubles_as_floats").check();
  await expect(blocks.nth(1)).not.toHaveAttribute("aria-label", label);
  expect(await places()).toEqual(before);
});

test("the graph, the changes and the editor share their selection", async ({ page }) => {
  const lab = await open(page);
  const selected = page.locator(".block[aria-selected=true]");
  await lab.plain.uncheck();
  await expect(lab.result).toContainText("load_const");
  await lab.lines("after").filter({ hasText: "= i2i64" }).first().click();
  await lab.showGraph();
  await expect(selected).toContainText("b1");
  await expect(page.locator(".in-block")).toContainText("@printf");

  await page.getByRole("listbox", { name: "Control-flow graph" }).press("ArrowDown");
  await expect(page.getByRole("region", { name: "The code of b2" })).toContainText("0xffffffff");
  await page.keyboard.press("Enter");
  await expect(lab.lines("after", ".selected")).toHaveText([/block b2/, /0xffffffff/]);

  await lab.paste("if %0 {\n32 %1 = undefined\n} else {\n32 %2 = fneg %3\n}");
  await lab.showGraph();
  await expect(side(page, "Before")).toContainText("fneg");
  await lab.editor.getByText("fneg").click();
  await expect(selected).toContainText("else");
});

test("a graph past the limit says so", async ({ page }) => {
  const lab = await open(page);
  await lab.showGraph();
  await lab.paste("if %0 {\n}\n".repeat(100));
  await expect(lab.result).toContainText("has 301 blocks, and the graph draws up to 200");
});
