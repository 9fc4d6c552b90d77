import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { litBy } from "../../www/course/lights.ts";
import { faultInName } from "../../www/course/names.ts";
import { data, expectAccessible, open, retype } from "./lab.js";

const ANSWERS = JSON.parse(data("course-answers.json"));

/** Each lesson's name, and the Markdown of its steps. */
const LESSONS = readdirSync("www/lessons").map((file) => ({
  name: file.replace(/^\d+-|\.md$/g, ""),
  steps: readFileSync(`www/lessons/${file}`, "utf8").split(/^## /m).slice(1),
}));

const stepsOf = (name) => LESSONS.find((lesson) => lesson.name === name).steps;
const block = (step, kind) => step.match(new RegExp(`\`\`\`${kind}\n([^\`]*)`))?.[1] ?? "";
const outcome = (page) => page.getByRole("region", { name: "Lesson" }).getByRole("status");
const link = (page, name) => page.getByRole("link", { name, exact: true });

async function openStep(page, name, number = stepsOf(name).length, suffix = "") {
  await page.goto(`./?lesson=${name}&step=${number}${suffix}`);
  await expect(page.locator(".line, .run-pair, .result canvas").first()).toBeAttached();
}

/** Each pattern has lit up a line, and without patterns none is lit. */
async function expectLit(page, settings) {
  const patterns = [...settings.matchAll(/^light: (.*)/gm)].map(([, pattern]) => pattern);
  // The patterns are about Mesa's text, and some of what they light must be on view in the plain form too.
  const plain = page.getByRole("checkbox", { name: "Plain form" });
  if (patterns.length > 0) await expect(page.locator(".line.lit").first()).toBeVisible();
  const wasPlain = await plain.isChecked();
  await plain.uncheck();
  await expect(async () => {
    const lit = await page.locator(".line.lit code").allTextContents();
    for (const pattern of patterns)
      expect(litBy([pattern], lit.join("\n")).size, pattern).toBeGreaterThan(0);
    expect(lit.length > 0).toBe(patterns.length > 0);
  }).toPass({ timeout: 15_000 });
  await plain.setChecked(wasPlain);
}

/** Enters an answer as a student would. */
async function enter(page, steps, { replace, inputs, passes, rules }) {
  if (replace) {
    const shader = steps.map((step) => block(step, "shader")).findLast(Boolean);
    const text = replace.reduce((text, edit) => text.replaceAll(...edit), shader);
    await retype(page.locator(".input .cm-content"), text);
  }
  if (inputs?.ubo) await page.getByLabel("ubo 1 u32").fill(String(inputs.ubo[1].u32));
  if (inputs?.printf) await page.getByLabel("printf counter").fill(String(inputs.printf.counter));
  if (rules) {
    await page.getByRole("button", { name: /Write rules|Edit and prove/ }).click();
    await page.getByRole("dialog").getByRole("textbox").fill(rules);
    await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  }
  const handles = page.locator(".handle");
  for (const [place, pass] of (passes?.match(/\w+(?=\(|,|$)/g) ?? []).entries()) {
    const names = await handles.evaluateAll((all) => all.map((it) => it.ariaLabel.split(" ")[1]));
    for (let at = names.indexOf(pass, place); at > place; at--) {
      await handles.nth(at).press("ArrowUp");
      await expect(handles.nth(at - 1)).toHaveAccessibleName(new RegExp(`Reorder ${pass}`));
      await expect(handles.nth(at - 1)).toBeFocused();
    }
  }
}

const check = (page) => page.getByRole("button", { name: "Check my answer" }).click();

for (const { name, steps } of LESSONS) {
  test(`the lesson ${name} shows each step, and its exercise is failed and passed`, async ({
    page,
  }) => {
    // Only the lines in view are drawn.
    await page.setViewportSize({ width: 1440, height: 1500 });
    await openStep(page, name, 1);
    for (const step of steps) {
      await expect(page.locator("#step-title")).toHaveText(step.split("\n")[0]);
      await expectLit(page, block(step, "show"));
      if (step.includes("### Predict")) {
        await page
          .getByRole("radio")
          .nth(step.match(/^- \[.\]/gm).indexOf("- [x]"))
          .check();
        await expect(outcome(page)).toBeEmpty();
        await page.getByRole("button", { name: "Do it for me" }).click();
        await expect(outcome(page)).toContainText("As you predicted");
        await expectLit(page, block(step, "change"));
      }
      if (step !== steps.at(-1)) await link(page, "Next").click();
    }
    const [right, wrong] = ANSWERS[name];
    for (const answer of [wrong, right]) {
      await enter(page, steps, answer);
      await check(page);
      await expect(outcome(page)).toContainText(answer.solves ? "Solved" : "Not yet");
      await expect(outcome(page)).toContainText(answer.says.replaceAll("`", ""));
    }
    await link(page, "Lessons").click();
    await expect(page.locator(`a[href$="=${name}"]`)).toContainText("Done");
    await expect(page.getByText("Done")).toHaveCount(1);
  });
}

test("a prediction is answered by making the change oneself", async ({ page }) => {
  await openStep(page, "io", 4);
  await page.getByRole("radio").first().check();
  await page.getByLabel("unit").selectOption("vec4");
  await expect(outcome(page)).toContainText("The answer: Stride 2, base 2");
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(page.getByRole("radio").nth(1)).toBeDisabled();

  await openStep(page, "frexp", 5);
  await page.getByRole("radio", { name: "Corrected" }).check();
  await expect(outcome(page)).toContainText("before predicting");

  await openStep(page, "frexp", 4);
  await page.getByRole("radio", { name: "0.5" }).check();
  await page.getByLabel("ssbo 0 f32").fill("Infinity, 0");
  await expect(outcome(page)).toContainText("As you predicted");
});

test("the visitor's work and the student's attempt are both kept", async ({ page, context }) => {
  const requests = [];
  context.on("request", (request) => requests.push(request.url()));
  const lab = await open(page);
  await lab.paste("32 %777 = fneg %1");
  expect(requests.filter((url) => /Course/.test(url))).toEqual([]);
  await link(page, "Course").click();
  await page.getByRole("link", { name: "Reading NIR" }).click();
  await page.getByRole("link", { name: "Step 6" }).click();
  expect(requests.filter((url) => /Course/.test(url))).not.toEqual([]);
  await retype(lab.editor, "32 %888 = fabs %1");
  await lab.button("Back").click();
  await expect(lab.result).toContainText("loop");
  await link(page, "Next").click();
  await expect(lab.editor).toContainText("%888");
  await page.reload();
  await expect(lab.editor).toContainText("%888");

  const laterVisit = await open(await context.newPage());
  await expect(laterVisit.editor).toContainText("%777");
  await lab.button("Reset").click();
  await expect(lab.editor).toContainText("uint next");
  await page.goBack();
  await expect(page.getByRole("link", { name: "Reading NIR" })).toContainText("At step 6 of 6");
  await link(page, "Playground").click();
  await expect(lab.editor).toContainText("%777");
});

test("a wrong answer can be run on the inputs that show it", async ({ page }) => {
  await openStep(page, "images");
  await enter(page, stepsOf("images"), ANSWERS.images[1]);
  await check(page);
  await page.getByRole("button", { name: "Run it on those inputs" }).click();
  await expect(page.getByLabel("ubo 0 i32")).toHaveValue("-1, 0");
  await expect(page.getByRole("list", { name: "Warnings after" })).toContainText("out of bounds");
  await expect(page.getByRole("list", { name: "Warnings before" })).toHaveCount(0);

  await openStep(page, "frexp");
  await enter(page, stepsOf("frexp"), ANSWERS.frexp[1]);
  const editor = page.getByRole("textbox", { name: "NIR input" });
  const attempt = await editor.innerText();
  await check(page);
  await page.getByRole("button", { name: "Run it on those inputs" }).click();
  await expect(page.locator("[data-agreement]")).toHaveText(["differs"]);
  await page.reload();
  await expect(editor).toHaveText(attempt, { useInnerText: true });
});

test("an exercise states its range, and keeps its target on view", async ({ page }) => {
  await openStep(page, "branches");
  await expect(page.getByRole("article")).toContainText("inputs uv from 0.0 to 1.0");
  const target = page.getByRole("figure", { name: "The target picture" }).locator("canvas");
  const corner = () =>
    target.evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 1, 1).data]);
  await expect(target).toHaveAttribute("data-stage", "sharp");
  // The shade is uv.x, which is 0.5 / 256 there.
  await expect.poll(corner).toEqual([0, 128, 204, 255]);
  await enter(page, stepsOf("branches"), { replace: [["0.8, 1.0", "0.0, 1.0"]] });
  await check(page);
  await expect(outcome(page)).toContainText("Not yet");
  // It is now painted beside the student's own picture.
  await page.reload();
  await expect(page.getByRole("textbox").first()).toContainText("0.0, 1.0");
  await expect.poll(corner).toEqual([0, 128, 204, 255]);
});

test("Solved is said only of the answer that solved it", async ({ page }) => {
  const [right, wrong] = ANSWERS.amul;
  await openStep(page, "amul");
  await enter(page, stepsOf("amul"), right);
  await check(page);
  await expect(outcome(page)).toContainText("Solved");
  await enter(page, stepsOf("amul"), wrong);
  await expect(outcome(page)).toBeEmpty();
  await page.reload();
  await expect(page.getByText("An earlier answer of yours was right")).toBeVisible();
  await expect(outcome(page)).toBeEmpty();
  await page.getByRole("button", { name: "Bring it back" }).click();
  await expect(outcome(page)).toContainText("Solved");
});

test("a step solved in another tab survives this one's moves and undo", async ({
  page,
  context,
}) => {
  const editor = page.getByRole("textbox", { name: "NIR input" });
  await openStep(page, "amul", stepsOf("amul").length - 1);
  const other = await context.newPage();
  await openStep(other, "amul");
  await enter(other, stepsOf("amul"), ANSWERS.amul[0]);
  await check(other);
  await expect(outcome(other)).toContainText("Solved");
  await other.close();

  await link(page, "Next").click();
  await expect(outcome(page)).toContainText("Solved");
  await editor.click();
  await page.getByRole("button", { name: "Back", exact: true }).click();
  await link(page, "Next").click();
  await editor.press("ControlOrMeta+z");
  await page.reload();
  await expect(editor).toContainText("imul24");
  await expect(outcome(page)).toContainText("Solved");
  await expect(page.getByText("An earlier answer")).toHaveCount(0);
});

test("a lesson's name must be its own, and fit an address", () => {
  expect(faultInName("dead-code", ["io"])).toBeUndefined();
  expect(faultInName("io", ["io"])).toContain("same name");
  expect(faultInName("c++", [])).toContain("`+`");
  expect(faultInName("q&a", [])).toContain("`&`");
});

test("an embedded lesson stores nothing, and an unknown one is named as text", async ({ page }) => {
  await openStep(page, "amul", 2, "&embed=dark");
  await link(page, "Next").click();
  await expect(page).toHaveURL(/step=3&embed=dark/);
  await expect(link(page, "Open in nirlab ↗")).toHaveAttribute("href", /\?lesson=amul&step=3$/);
  expect(await page.evaluate(() => localStorage.length)).toBe(0);
  await page.goto("./?lesson=<i>x</i>");
  await expect(page.getByRole("alert")).toHaveText("There is no lesson <i>x</i>.");
});

test("HTML and script links in a lesson stay text", async ({ page }) => {
  const markup = "<img src=x> <b>bold</b> [link](javascript:void)";
  await page.route("**/Course-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({
      response,
      body: (await response.text()).replace("Mesa, the open", markup),
    });
  });
  await openStep(page, "reading", 1);
  await expect(page.getByRole("article")).toContainText(markup);
});

test("on a projector, each step shows what it is about and what is to be changed", async ({
  page,
}) => {
  test.slow();
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.addInitScript(() => localStorage.setItem("nirlab.v1.large", "true"));
  for (const { name, steps } of LESSONS) {
    await openStep(page, name, 1);
    for (const step of steps) {
      const title = step.split("\n")[0];
      await expect(page.locator("#step-title")).toHaveText(title);
      const [show, change] = [block(step, "show"), block(step, "change")];
      const subjects = [];
      if (show.includes("light:")) subjects.push(page.locator(".line.lit"));
      if (/^passes:/m.test(change)) subjects.push(page.locator("[data-pointed]"));
      if (/^inputs:/m.test(change)) subjects.push(page.locator(".run-fields input").last());
      if (show.includes("tab: run"))
        subjects.push(
          page.locator(".run-pair").last().locator("[data-side=after]").locator("td, samp, li"),
        );
      if (show.includes("panel: verdict"))
        await expect(page.locator(".verdict h2").last()).toHaveText(/^(Differs|No)/);
      for (const subject of subjects) {
        await expect.soft(subject.first(), `${name}: ${title}`).toBeInViewport({ ratio: 0.9 });
      }
      if (step !== steps.at(-1)) await link(page, "Next").click();
    }
  }
});

test("a lesson works by keyboard", async ({ page }) => {
  await openStep(page, "amul", 3);
  await page.keyboard.press("]");
  await expect(page.getByRole("article", { name: "One product, two buffers" })).toBeFocused();
  for (const key of ["Tab", "ArrowDown", "Tab", "Enter"]) await page.keyboard.press(key);
  await expect(outcome(page)).toContainText("As you predicted");
});

for (const [colorScheme, width] of [
  ["light", 1366],
  ["dark", 1366],
  ["light", 360],
  ["dark", 360],
]) {
  test(`the course is accessible, ${colorScheme} at ${width} px`, async ({ page }) => {
    const expectUsable = async () => {
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 760 });
    await openStep(page, "io", 4);
    await page.getByRole("radio").nth(1).check();
    await page.getByRole("button", { name: "Do it for me" }).click();
    await expect(page.locator(width > 760 ? ".line.lit" : ".excerpt").first()).toContainText(
      "imul 2, %1",
    );
    await expectUsable();
    await link(page, "Next").click();
    await check(page);
    await expect(outcome(page)).toContainText("Not yet");
    await expectUsable();
    await link(page, "Lessons").click();
    await expectUsable();
  });
}
