import { expect, test } from "@playwright/test";
import { data, expectAccessible, open } from "./lab.js";

const verdictOf = (page) => page.getByRole("region", { name: "Verdict" });
const results = (page, side) => page.locator(`.run-results [data-side=${side}]`);

async function openRun(page, example) {
  const lab = await open(page);
  await lab.example(example);
  await page.getByRole("tab", { name: "Run" }).click();
  return lab;
}

test("one click loads the counterexample, and another closes the hole", async ({ page }) => {
  const lab = await open(page);
  await lab.example("Taking a float apart");
  await page.getByRole("radio", { name: "As published" }).check();
  await expect(verdictOf(page)).toContainText("Differs after lower_frexp");
  await lab.button("Load counterexample").click();
  await expect(page.getByLabel("ssbo 0 f32")).toHaveValue(/^inf/);
  await expect(results(page, "before").locator("mark").first()).toHaveText("inf");
  await expect(results(page, "after").locator("mark").first()).toHaveText("0.5");
  await expect(results(page, "after").locator(".exponent code")).toHaveText("01111110");
  await expectAccessible(page);

  await lab.button("Switch to Corrected").click();
  await expect(verdictOf(page)).toContainText(/No difference in [\d,]+ runs/);
  await expect(page.locator(".run-results mark")).toHaveCount(0);
});

test("the printf buffer fills up as it shrinks", async ({ page }) => {
  await openRun(page, "Printing without a console");
  await page.getByLabel("uniforms x f32").fill("0.25");
  await expect(results(page, "after").locator("samp")).toHaveText(Array(4).fill("x = 0.250000"));
  await expect(results(page, "after")).toContainText("00 00 00 00 00 00 d0 3f");
  await page.getByLabel("max_buffer_size").fill("36");
  await expect(results(page, "after").locator("samp")).toHaveCount(2);
  await expect(results(page, "after")).toContainText("28 of 36 bytes used");
  await expectAccessible(page);
});

test("an invocation can be stepped through, in any number format", async ({ page }) => {
  const lab = await openRun(page, "Staying inside a buffer");
  await page.getByLabel("ubo 1 u32").fill("1000");
  await lab.plain.uncheck();
  await lab.button("Step through").click();
  const [before, after] = ["before", "after"].map((side) =>
    page.getByRole("region", { name: `Steps ${side}` }),
  );
  await expect(before.locator(".bounds.outside")).toContainText("8 bytes at offset 1000 of SSBO 0");
  await expect(after.locator(".bounds:not(.outside)")).toContainText("at offset 0");

  await before.getByText("@load_ubo").click();
  await expect(before.locator(".current .value")).toHaveText("1000");
  await lab.button("Hex").click();
  await expect(before.locator(".current .value")).toHaveText("0x000003e8");
  await lab.button("Float").click();
  await before.locator(".stepper-code").press("ArrowDown");
  await expect(before.locator(".current .value")).toHaveText("1.0, 2.0");
  await lab.button("Step back, before").click();
  await expect(before.locator(".value")).toHaveCount(3);
  await expectAccessible(page);
});

test("inputs travel in the link, and wrong ones are kept and explained", async ({
  page,
  context,
}) => {
  const lab = await openRun(page, "Taking a float apart");
  await page.getByLabel("ssbo 0 f32").fill("12, oops");
  await expect(page.getByRole("alert")).toContainText("ssbo.0.f32[1]: expected a number");
  await page.getByLabel("workgroups").focus();
  await expect(page.getByLabel("ssbo 0 f32")).toHaveValue("12, oops");
  await page.getByLabel("ssbo 0 f32").fill("12 0");
  await expect(results(page, "after")).toContainText("0.75");

  const other = await context.newPage();
  await other.goto(await lab.share());
  await expect(other.getByLabel("ssbo 0 f32")).toHaveValue("12.0, 0.0");
  await expect(results(other, "after").locator("td")).toHaveText(["0.75", "4"]);
});

test("a check can be stopped, and says when it cannot tell", async ({ page, context }) => {
  // The check cannot end before the interpreter has arrived.
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await context.route("**/workbench*.wasm", (route) => released.then(() => route.continue()));
  const lab = await open(page);
  const shader = (code) =>
    `// passes: lower_amul\nimpl main {\n32 %0 = load_const (1)\n32 %1 = amul %0, %0\n${code}\n}`;
  await lab.paste(shader("loop {\n}"));
  await expect(lab.lines("after", ".changed")).toContainText("imul24");
  await verdictOf(page).getByRole("button", { name: "Stop" }).click();
  release();
  await expect(verdictOf(page)).toContainText("Check stopped");
  await lab.button("Check again").click();
  await expect(verdictOf(page)).toContainText("step budget");
  await lab.paste(shader("call elsewhere"));
  await expect(verdictOf(page)).toContainText("does not have the body of elsewhere");
});

test("two dumps are checked against each other", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(data("runs/doubles.explicit.nir"));
  await lab.pickFile(
    { name: "mutant.nir", mimeType: "", buffer: Buffer.from(data("runs/doubles.mutant.nir")) },
    "Compare with…",
  );
  await expect(verdictOf(page)).toContainText(/Differs.*SSBO 0 holds/);
});

test("the Run panel fits a phone, in the dark", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.emulateMedia({ colorScheme: "dark" });
  await open(page);
  await page.getByRole("tab", { name: "Run" }).click();
  await expect(results(page, "after")).toContainText("x = ");
  expect(await page.locator(".run").evaluate((run) => run.scrollWidth)).toBeLessThanOrEqual(360);
  await expectAccessible(page);
});

test("a long run says so, hides the old verdict, and can be stopped", async ({ page }) => {
  const lab = await openRun(page, "Taking a float apart");
  await page.getByRole("radio", { name: "As published" }).check();
  await expect(verdictOf(page)).toContainText("Differs");
  const badge = page.locator("[data-agreement]").first();
  await expect(badge).toHaveText("same");
  await expect(lab.result.getByText("Running…")).toBeHidden();
  // The worker that runs shaders is kept busy, so that no machine is fast enough to finish first.
  for (const worker of page
    .workers()
    .filter((worker) => worker.url().includes("workbenchWorker"))) {
    await worker.evaluate("self.postMessage = () => { for (;;); }; 0");
  }
  await page.getByLabel("ssbo 0 f32").fill("inf, 0");
  await expect(lab.result.getByRole("status")).toContainText("Running…");
  await expect(badge).toBeHidden();
  await lab.result.getByRole("button", { name: "Stop" }).click();
  await expect(lab.result.getByRole("status")).toContainText("from an earlier run");
  await lab.button("Run again").click();
  await expect(badge).toHaveText("differs");
});

test("a counterexample puts the stepper on an invocation that differs", async ({ page }) => {
  const lab = await open(page);
  const dump = (op) => `// dump: ${op}
shader: MESA_SHADER_COMPUTE
workgroup_size: 4, 1, 1
impl main {
  32 %0 = @load_local_invocation_index
  32 %1 = load_const (2)
  32 %2 = ishl %0, %1
  32 %3 = ${op}
  32 %4 = load_const (0)
  @store_ssbo (%3, %4, %2) (wrmask=x, align_mul=4)
}
`;
  await lab.paste(dump("mov %0") + dump("umin %0, %1"));
  await lab.button("Load counterexample").click();
  await lab.button("Step through").click();
  await expect(page.getByLabel("Invocation")).toHaveValue("3");
});
