import { expect, test } from "@playwright/test";
import { data, expectAccessible, file, open } from "./lab.js";

const LOG = data("logs/print-26.2-lavapipe-scans.log");
const SLOW = { timeout: 60_000 };

/** From this state on, the log's additive scans are wrong. */
function brokenFrom(state) {
  const spoil = (text, at) =>
    at < state ? text : text.replaceAll("reduction_op=iadd", "reduction_op=ior");
  return LOG.split("shader: MESA").map(spoil).join("shader: MESA");
}

test("a log is checked in the background, and can be stopped", async ({ page }) => {
  test.slow();
  const lab = await open(page);
  await lab.pickFile(file("scans.log", LOG));
  const blame = page.getByRole("region", { name: "Blame" });
  await blame.getByRole("button", { name: "Stop" }).click();
  await expect(blame).toContainText("Not all passes are checked");
  await blame.getByRole("button", { name: "Start" }).click();
  await expect(blame).toContainText("33 steps: no difference 33", SLOW);
  await expect(page.locator(".step-verdict").first()).toHaveText("no difference");
  await expectAccessible(page);
});

test("the first pass at fault leads to a counterexample and a report", async ({ page }) => {
  test.slow();
  const lab = await open(page);
  await lab.pickFile(file("scans.log", brokenFrom(12)));
  const pass = LOG.split("shader: MESA")[11].trim().split("\n").at(-1);
  const blame = page.getByRole("region", { name: "Blame" });
  await expect(blame.getByRole("heading")).toHaveText(`First at fault: ${pass}`, SLOW);
  // The page goes there by itself.
  await expect(page.getByLabel("Shader", { exact: true })).toHaveValue("11", SLOW);

  await lab.button("Show the step").click();
  await expect(page.locator("[data-agreement=differs]").first()).toBeVisible();

  await lab.button("Reduce it and report").click();
  await expect(page.getByRole("region", { name: "Reduce" })).toContainText("Reduced from", SLOW);
  await expect(page.getByLabel("Markdown for")).toHaveValue(/reduction_op=ior/, SLOW);
});
