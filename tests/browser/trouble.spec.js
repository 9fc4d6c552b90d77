import { expect, test } from "@playwright/test";
import { data, dataPath, open } from "./lab.js";

test("broken input is underlined, and the last result stays as stale", async ({ page }) => {
  const lab = await open(page);
  await lab.paste("// 💥\n32 %2 = fadd %0, %1");
  await expect(lab.result).toContainText("fadd");
  await page.keyboard.type(" + %0");
  await expect(page.locator(".cm-lintRange-error")).toContainText("+");
  await expect(page.getByLabel("Problems in the input")).toContainText("2:21");
  await expect(lab.result).toContainText(/Stale.*fadd/);
  for (const _ of " + %0") await page.keyboard.press("Backspace");
  await expect(lab.result).not.toContainText("Stale");
});

test("a stale result is still explained", async ({ page }) => {
  const lab = await open(page);
  await lab.paste("// passes: lower_amul\n32 %2 = amul %0, %1");
  await expect(lab.lines("after", ".changed")).toContainText("imul24");
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("No difference");
  await lab.paste("// passes: lower_amul\n32 %2 = amul %0,");
  await expect(lab.result).toContainText("Stale");
  await lab.lines("after", ".changed").click();
  await expect(page.locator(".inspector")).toContainText("imul24, because");
  await expect(page.getByRole("button", { name: "input line" })).toHaveCount(0);
  await lab.paste("// passes: lower_amul\n64 %2 = amul %0, %1");
  await expect(lab.result).not.toContainText("Stale");
  await lab.lines("after", ".changed").click();
  await expect(page.locator(".inspector")).toContainText("no 64-bit imul24");
});

test("the input line that is named follows the text, though the result is the same", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.paste("// passes: lower_amul\n32 %2 = amul %0, %1");
  await lab.lines("after", ".changed").click();
  await expect(lab.button("input line 2")).toBeVisible();
  await lab.editor.press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await expect(lab.button("input line 3")).toBeVisible();
});

test("a wrong option and a cut-off link name their cause", async ({ page }) => {
  const lab = await open(page);
  await page.getByLabel("max_buffer_size").fill("12kb");
  await expect(lab.card("lower_printf")).toContainText("must be a whole number");
  await page.goto(`./#${data("links/v1.txt").split("#")[1].slice(0, 200)}`);
  await expect(lab.toast).toContainText("cut off after 197 characters");
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("12kb");
});

test("pasted text is never HTML", async ({ page }) => {
  const lab = await open(page);
  const tag = "<img/src=x/onerror=document.title=1>";
  await lab.paste(`32 %0 = deref_var &${tag} (uniform float)\n32 %1 = @load_deref (%0)`);
  await lab.pass("lower_io").check();
  await lab.lines("after", ".changed").click();
  await expect(page.locator(".inspector")).toContainText(tag);
  await expect(page.locator("main img")).toHaveCount(0);
});

// The engine reads the clock for each answer, so a sabotaged clock fails inside WebAssembly.
for (const [trouble, sabotage, reason] of [
  ["a panic", "throw new WebAssembly.RuntimeError('unreachable')", "unreachable"],
  ["a hang", "for (;;);", "no answer in 10 seconds"],
]) {
  test(`${trouble} restarts the worker and keeps the input`, async ({ page }) => {
    const lab = await open(page);
    await page.workers()[0].evaluate(`performance.now = () => { ${sabotage} }; 0`);
    await lab.paste("32 %2 = fadd %0, %1");
    await expect(page.getByRole("alert")).toContainText(reason, { timeout: 30_000 });
    await expect(lab.editor).toHaveText("32 %2 = fadd %0, %1");
    await lab.button("Try again").click();
    await expect(lab.result).toContainText("fadd");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a failed wasm load says so, and keeps the link", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto(`./#${data("links/v1.txt").split("#")[1]}`);
  await expect(page.getByRole("alert")).toContainText("engine could not be loaded");
  await page.unrouteAll();
  // The page asks its engine a few times as it starts, and so may have got one by itself.
  await page.getByRole("button", { name: "Try again" }).evaluateAll(([retry]) => retry?.click());
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("64");
});

test("a link is opened once the engine that failed to read it is there", async ({ page }) => {
  await page.route("**/nirlab_bg*.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await page.goto(`./#${data("links/v1.txt").split("#")[1]}`);
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("64");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("what is typed while the engine cannot load is kept", async ({ page }) => {
  await page.route("**/*.wasm", (route) => route.abort());
  await page.goto("./");
  await page.getByRole("textbox", { name: "NIR input" }).fill("32 %2 = fadd %0, %1");
  await expect(page.getByRole("alert")).toContainText("engine could not be loaded");
  await page.unrouteAll();
  await page.reload();
  await expect(page.getByRole("region", { name: "Result" })).toContainText("fadd");
});

test("a part that fails to load says so, and can be tried again", async ({ page }) => {
  await open(page);
  await page.route("**/GraphPanel-*.js", (route) => route.abort());
  await page.getByRole("tab", { name: "Graph" }).click();
  const alert = page.getByRole("alert");
  await expect(alert).toContainText("Could not load the graph");
  await alert.getByRole("button", { name: "Try again" }).click();
  const reload = alert.getByRole("button", { name: "Reload the page" });
  await expect(reload).toBeVisible();
  await page.unrouteAll();
  await reload.click();
  await expect(page.locator(".block").first()).toBeVisible();
});

/** A question of the report gets no answer, and the report is closed. That costs the worker for long jobs. */
async function loseWorkbench(page, lab) {
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (question, ...rest) {
      if (question.path.at(-1) === "ops") window.isHanging = true;
      else postMessage.call(this, question, ...rest);
    };
  });
  await lab.button("Report").click();
  await page.waitForFunction(() => window.isHanging);
  const worker = page.workers().find((worker) => worker.url().includes("workbenchWorker"));
  await Promise.all([worker.waitForEvent("close"), lab.button("Close").click()]);
}

test("a run can still be stepped through after another job has cost its worker", async ({
  page,
}) => {
  const lab = await open(page, "./?first=3-frexp");
  await page.getByRole("tab", { name: "Run" }).click();
  await lab.button("Step through").click();
  const values = page.getByRole("region", { name: "Steps before" }).locator(".value");
  await expect(values.first()).toBeVisible();
  await loseWorkbench(page, lab);
  await page.getByRole("slider", { name: "Step, before" }).fill("1");
  await expect(values).toHaveCount(1);
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("No difference");
});

test("blame goes on after another job has cost its worker", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("logs/print-26.2-lavapipe-scans.log"));
  const blame = page.getByRole("region", { name: "Blame" });
  await expect(blame).toContainText(/no difference \d/, { timeout: 60_000 });
  await loseWorkbench(page, lab);
  await expect(blame).toContainText("33 steps: no difference 33", { timeout: 60_000 });
});
