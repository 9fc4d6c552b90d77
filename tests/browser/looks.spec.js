import { expect, test } from "@playwright/test";
import { data, dataPath, expectAccessible, open } from "./lab.js";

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
  await expect(lab.button("Copy or save")).toBeInViewport({ ratio: 1 });
  await lab.button("Input").click();
  await lab.paste("32 %1 = fneg %0");
  await lab.example("When 24 bits are enough");
  await expect(lab.button("Your earlier work")).toBeVisible();
  await lab.more("Large type");
  await lab.more("Keyboard shortcuts");
  await expect(page.getByRole("dialog")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("long lines wrap on request, and the end of the result is still reached", async ({ page }) => {
  await page.setViewportSize({ width: 1100, height: 700 });
  const lab = await open(page);
  const clipped = () =>
    page
      .locator(".line .text")
      .evaluateAll((texts) => texts.filter((text) => text.scrollWidth > text.clientWidth).length);
  await lab.plain.uncheck();
  await expect.poll(clipped).toBeGreaterThan(0);
  await lab.button("Wrap long lines").click();
  await expect.poll(clipped).toBe(0);
  await page.locator(".diff").evaluate((diff) => diff.scrollTo(0, diff.scrollHeight));
  await expect(page.locator(".row").last()).toBeInViewport({ ratio: 0.9 });
  const bottomOf = async (name) =>
    (await page.locator(name).last().boundingBox()).y +
    (await page.locator(name).last().boundingBox()).height;
  expect(await bottomOf(".row")).toBeCloseTo(await bottomOf(".diff-canvas"), 0);
});

test.describe("by touch", () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 700 } });

  async function expectLargeTargets(page) {
    const small = await page.locator("button, select, summary, a, input").evaluateAll((controls) =>
      controls.flatMap((control) => {
        const isBox = control.matches("[type=checkbox], [type=radio]");
        const { width, height } = (isBox ? control.labels[0] : control).getBoundingClientRect();
        const isSmall = width > 0 && Math.min(width, height) < 43.5 && !control.closest(".prose");
        return isSmall ? [control.outerHTML.slice(0, 120)] : [];
      }),
    );
    expect(small).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }

  test("every control is 44 px, and the step on view is named in full", async ({ page }) => {
    const lab = await open(page);
    await lab.button("Input").tap();
    await lab.paste(
      `// passes: cleanup, lower_robust_buffer_access, cleanup\n${data("runs/doubles.explicit.nir")}`,
    );
    for (const tab of ["Input", "Passes", "Result"]) {
      await lab.button(tab).tap();
      await expectLargeTargets(page);
    }
    for (const step of ["lower_robust_buffer_access", "cleanup #2"]) {
      await lab.timeline.getByRole("button", { name: step, exact: true }).tap();
      await expect(lab.timeline.getByRole("heading")).toHaveText(step);
    }
    await page.getByRole("tab", { name: "Run" }).tap();
    await expect(page.locator(".run-pair").first()).toBeAttached();
    await expectLargeTargets(page);
    await open(page, "./?lesson=io&step=4");
    await page.getByRole("radio").first().tap();
    await expectLargeTargets(page);
  });

  test("a tap explains an op, and a finger drags a pass", async ({ page, context }) => {
    const lab = await open(page);
    await lab.lines("after").getByText("ult", { exact: true }).tap();
    await expect(page.locator(".help-card")).toContainText("unsigned");

    await lab.button("Passes").tap();
    await lab.pass("lower_printf").uncheck();
    const session = await context.newCDPSession(page);
    const touch = async (type, name) => {
      const box = name && (await lab.button(`Reorder ${name}`).boundingBox());
      const touchPoints = box ? [{ x: box.x + 20, y: box.y + 20 }] : [];
      await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    };
    await touch("touchStart", "lower_amul");
    await touch("touchMove", "lower_printf");
    await touch("touchEnd");
    await expect(page.locator(".step-head .name").first()).toHaveText("lower_amul");
  });
});
