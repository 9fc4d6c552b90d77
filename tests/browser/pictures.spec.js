import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, expectAccessible, open } from "./lab.js";

const figure = (page, name) => page.getByRole("figure", { name, exact: true });

async function pixel(page, name, x, y) {
  await expect(figure(page, name)).toHaveAttribute("data-stage", "sharp");
  const read = (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
  return figure(page, name).locator("canvas").evaluate(read, [x, y]);
}

/** Red is x, green is y, and blue is `blue`. */
const ramp = (blue) => `shader: MESA_SHADER_FRAGMENT
decl_var shader_in INTERP_MODE_NONE none vec2 uv (VARYING_SLOT_VAR0.xy, 0, 0)
decl_var shader_out INTERP_MODE_NONE none vec4 colour (FRAG_RESULT_DATA0.xyzw, 0, 0)
decl_var uniform INTERP_MODE_NONE none float tint (0, 0, 0)
impl main {
32 %0 = deref_var &uv (shader_in vec2)
32x2 %1 = @load_deref (%0)
32 %2 = deref_var &tint (uniform float)
32 %3 = @load_deref (%2)
32 %4 = load_const (1.0)
32 %5 = fsub %4, %1.x
32x4 %6 = vec4 %1.x, %1.y, ${blue}, %4
32 %7 = deref_var &colour (shader_out vec4)
@store_deref (%7, %6) (wrmask=xyzw)
}
`;

async function draw(page, text) {
  const lab = await open(page);
  await lab.paste(text);
  await page.getByRole("tab", { name: "Picture" }).click();
  return lab;
}

test("a picture follows its uniforms, and travels in a link", async ({ page, context }) => {
  const lab = await draw(page, ramp("%3"));
  await page.getByRole("slider", { name: "tint" }).fill("0.2");
  await expect.poll(() => pixel(page, "Picture", 64, 10)).toEqual([64, 10, 51, 255]);
  await expect(figure(page, "Difference")).toHaveCount(0);
  await expectAccessible(page);

  const other = await context.newPage();
  await other.goto(await lab.share());
  expect(await pixel(other, "Picture", 64, 10)).toEqual([64, 10, 51, 255]);

  const download = page.waitForEvent("download");
  await lab.button("Save picture as PNG").click();
  const png = readFileSync(await (await download).path());
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 256]);
});

test("the difference of two dumps is drawn and counted", async ({ page }) => {
  await draw(page, `${ramp("%4")}// dump: wrong\n${ramp("%5")}`);
  // In the first column, 1 − x still rounds to 255.
  await expect(figure(page, "Difference")).toContainText("Visible in 65,280 pixels");
  await expect(figure(page, "Difference")).toContainText("8 bits in 256 pixels");
});

test("an instruction is drawn, and a pixel is stepped through", async ({ page }) => {
  await draw(page, ramp("%5"));
  await page.getByRole("option", { name: /= fsub/ }).click();
  await expect.poll(() => pixel(page, "Value", 55, 0)).toEqual([200, 200, 200, 255]);

  await figure(page, "Picture").getByRole("button", { name: "step through" }).press("Enter");
  const steps = page.getByRole("region", { name: "Steps after" });
  // 1 − 128.5 / 256
  await expect(steps.locator(".stepper-row", { hasText: "fsub" })).toContainText("0.498046");
});

test("what cannot be drawn is named, and the example can be", async ({ page }) => {
  const lab = await draw(page, ramp("%5"));
  await lab.paste(data("runs/collatz.early.nir"));
  await expect(lab.result).toContainText("only a fragment shader can be drawn");
  await lab.button("Open an example").click();
  await expect(figure(page, "Difference")).toContainText("No pixel differs");
  await lab.paste(ramp("%5").replace("32 %7", "loop {\n}\n32 %7"));
  await expect(figure(page, "After")).toContainText("step budget ran out", { timeout: 30_000 });
});

test("a picture that reads the time plays, and stays where it is paused", async ({ page }) => {
  const lab = await draw(page, ramp("%3"));
  await expect(figure(page, "Picture")).toHaveAttribute("data-stage", "sharp");
  await expect(lab.button("Play the picture")).toBeHidden();

  // Blue is 0 when the time is, and else 1.
  const timed = ramp("%5").replace("fsub %4, %1.x", "fsign %3").replaceAll("tint", "iTime");
  await lab.paste(timed);
  await expect.poll(() => pixel(page, "Picture", 64, 10)).toEqual([64, 10, 0, 255]);
  await lab.button("Play the picture").click();
  const time = page.getByRole("textbox", { name: "iTime, as a number" });
  await expect.poll(async () => Number(await time.inputValue())).toBeGreaterThan(0);
  await expectAccessible(page);
  await lab.button("Pause the picture").click();
  await expect.poll(() => pixel(page, "Picture", 64, 10)).toEqual([64, 10, 255, 255]);
  await expect(lab.button("Play the picture")).toBeFocused();
});

/** The ramp, after a loop of so many rounds in each pixel. */
const heavy = (rounds) =>
  ramp("%5")
    .replace(
      "32 %7",
      `32 %10 = load_const (0)\n32 %11 = load_const (1)\n32 %12 = load_const (${rounds})
    loop {\nblock b1:\n32 %13 = phi b0: %10, b4: %15\n1 %14 = ige %13, %12
    if %14 {\nblock b2:\nbreak\n} else {\nblock b3:\n}\nblock b4:\n32 %15 = iadd %13, %11\n}\nblock b5:\n32 %7`,
    )
    .replace("impl main {", "impl main {\nblock b0:");

test("a heavy picture can be stopped, and the next one is drawn whole", async ({ page }) => {
  await page.addInitScript("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 })");
  // No machine finishes this one.
  const lab = await draw(page, heavy(2_000_000_000));
  const progress = page.getByRole("progressbar", { name: "Drawing the picture" });
  await expect(progress).toBeVisible();
  await lab.button("Stop the picture").click();
  await expect(progress).toBeHidden();
  await expect(figure(page, "Picture")).toContainText("Stopped");

  await lab.paste(heavy(8_000));
  await expect(figure(page, "Picture")).toHaveAttribute("data-stage", "sharp", { timeout: 60_000 });
  for (const y of [3, 100, 250]) {
    expect(await pixel(page, "Picture", 64, y)).toEqual([64, y, 191, 255]);
  }
});

test("the stepper shows the lanes", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(`shader: MESA_SHADER_COMPUTE\nworkgroup_size: 4, 1, 1\nimpl main {
    32 %0 = @load_local_invocation_index\n32 %1 = load_const (2)\n1 %2 = ult %0, %1
    if %2 {\n32 %3 = iadd %0, %1\n}\n}`);
  await page.getByRole("tab", { name: "Run" }).click();
  await lab.button("Step through").click();
  const lanes = page.getByRole("region", { name: "Lanes after" });
  await expect(lanes.locator("code")).toHaveText(["2", "3", "off", "off"]);
  await expectAccessible(page);
});
