// Links, files, saved work and course progress of release 0.1.0 must open whole. Like tests/released,
// this is frozen: if the page's controls change, mend how they are found, and never what is expected.

import { expect, test } from "@playwright/test";
import {
  button,
  chosen,
  correction,
  data,
  editor,
  expectGrade,
  expectInput,
  flag,
  here,
  openEarlier,
  openFile,
  outcome,
  passesOn,
  passNames,
  result,
  resume,
  runResults,
  selectedLines,
  stepOnView,
} from "./released.js";

const LINKS = JSON.parse(data("links.json"));
const WORK = JSON.parse(data("saved-work.json"));
const COURSE = JSON.parse(data("course-progress.json"));

// Large type needs this much for two sides.
test.use({ viewport: { width: 2200, height: 1200 } });

async function expectLook(page, { isDark, isLarge }) {
  await expect(page.locator("html")).toHaveAttribute("data-theme", isDark ? "dark" : "light");
  await expect(page.locator("html.large")).toHaveCount(Number(isLarge));
}

/** What each link opens. The saved work started from these too. */
const expectWork = {
  async plain(page) {
    await expect(passesOn(page)).toHaveText(["lower_amul"]);
    await expect(result(page)).toContainText("imul24 %0, %1");
    await expectInput(page, "32 %2 = amul %0, %1\n");
  },

  async options(page) {
    await expect(passesOn(page)).toHaveText(["opt_dce", "lower_frexp", "lower_io"]);
    await expect(passNames(page)).toContainText(["opt_dce", "lower_printf", "lower_frexp"]);
    await expect(correction(page, "exact")).toBeChecked();
    await expect(flag(page, "keep_nonfinite")).not.toBeChecked();
    await expect(page.getByLabel("unit")).toHaveValue("vec4");
    await expectInput(page, `// π ≈ 3 😀\n\n${data("frexp.nir")}`);
    // A pass that is off has kept its options.
    await flag(page, "lower_printf").check();
    await expect(page.getByLabel("max_buffer_size")).toHaveValue("64");
    await expect(correction(page, "unsigned_check")).toBeChecked();
  },

  async view(page) {
    await expect(passesOn(page)).toHaveText(["opt_dce", "lower_amul"]);
    await expect(chosen(page, "Shader")).toContainText("nir_opt_dce");
    await expect(stepOnView(page)).toContainText("lower_amul");
    await expect(button(page, "Unified")).toHaveAttribute("aria-pressed", "true");
    await expect(button(page, "Fold unchanged lines")).toHaveAttribute("aria-pressed", "false");
    await expect(page.getByRole("note")).toHaveText(/Seen on V3D\s+and on <b>nothing<\/b> else/);
    await expectInput(page, data("passes.log"));
  },

  async part(page) {
    await expect(passesOn(page)).toHaveText(["cleanup"]);
    const rounds = page.getByRole("list", { name: "Rounds" });
    await expect(rounds.getByRole("button", { pressed: true })).toContainText("opt_dce");
  },

  async comparison(page) {
    await expect(chosen(page, "Shader")).toContainText("nir_opt_algebraic");
    await expect(chosen(page, "Compare with")).toHaveText(/^1\b/);
    for (const op of ["amul", "ineg", "iadd"]) await expect(result(page)).toContainText(op);
  },

  async run(page, [given, ...results] = ["12.0, 0.0", "0.75", "-12.0"]) {
    await expect(passesOn(page)).toHaveText(["lower_frexp"]);
    await expect(page.getByRole("tab", { selected: true })).toHaveText("Run");
    await expect(page.getByLabel("ssbo 0 f32")).toHaveValue(given);
    await expect(runResults(page)).toHaveText(results);
    await expectInput(page, data("frexp.nir"));
  },

  async graph(page) {
    await expect(page.getByRole("tab", { selected: true })).toHaveText("Graph");
    await expect(result(page)).toContainText("b3");
    await expectInput(page, data("tour.nir"));
  },

  async embed(page) {
    await expect(page.getByRole("link", { name: "Open in nirlab" })).toBeVisible();
    await expect(flag(page, "keep_nonfinite")).toBeChecked();
    await expectLook(page, { isDark: true, isLarge: true });
    await expectInput(page, data("frexp.nir"));
  },

  async later(page) {
    await expect(page.getByText("99.0.0")).toBeVisible();
    await expectWork.plain(page);
  },
};

/** A link holds these too, and saved work does not. */
const SELECTED = { view: [/@load_ssbo/, /imul24/], part: [/ineg/] };

for (const [name, link] of Object.entries(LINKS)) {
  test(`the released link "${name}" opens whole`, async ({ page }) => {
    await page.goto(here(link));
    await expectWork[name](page);
    await expect(selectedLines(page)).toHaveText(SELECTED[name] ?? []);
  });
}

test("a released reproducer file opens with its passes", async ({ page }) => {
  await page.goto("./");
  await expect(result(page)).toContainText("%");
  await openFile(page, "reproducer.nir", data("reproducer.nir"));
  await expect(passesOn(page)).toHaveText(["opt_dce", "lower_frexp", "lower_io"]);
  await expect(correction(page, "exact")).toBeChecked();
  await expect(page.getByLabel("unit")).toHaveValue("vec4");
  await expectInput(page, data("reproducer.nir"));
});

/** 40 = 0.625 × 2⁶ */
const expectEditedRun = (page) => expectWork.run(page, ["40.0, 0.0", "0.625", "-40.0"]);

test("a later visit has the released work and settings, and so has the next", async ({ page }) => {
  await resume(page, { localStorage: WORK.localStorage });
  await expect(passesOn(page)).toHaveCount(3);
  await page.goto("./blank");
  await page.goto("./");
  await expect(button(page, "Unified")).toHaveAttribute("aria-pressed", "true");
  await expectLook(page, { isDark: true, isLarge: true });
  await expectWork.options(page);
  await button(page, "More").click();
  await page.getByRole("button", { name: "Keyboard shortcuts" }).click();
  await expect(page.getByLabel("Use the keys that work")).not.toBeChecked();
});

test("released earlier work opens whole", async ({ page }) => {
  await resume(page, { localStorage: WORK.localStorage });
  await openEarlier(page, "shader: MESA_SHADER_COMPUTE");
  await expectEditedRun(page);
  await openEarlier(page, "starting up");
  await expectWork.view(page);
  await openEarlier(page, "π ≈ 3");
  await expectWork.options(page);
});

test("a link leaves released work as earlier work", async ({ page }) => {
  await resume(page, { localStorage: WORK.localStorage }, `./${new URL(LINKS.plain).hash}`);
  await expectWork.plain(page);
  await openEarlier(page, "π ≈ 3");
  await expectWork.options(page);
});

test("a tab that the release left open survives a reload and Back", async ({ page }) => {
  await resume(page, { history: WORK.history });
  await expectWork.options(page);
  await page.goBack();
  await expectEditedRun(page);
  await page.goBack();
  await expectWork.view(page);
  await page.goBack();
  await expectWork.comparison(page);
});

test("a tab's work is found in its session, if the history only names it", async ({ page }) => {
  const { id } = WORK.history.at(-1);
  await resume(page, { sessionStorage: WORK.sessionStorage, history: [{ id }] });
  await expectWork.options(page);
});

test("released course progress shows what is solved, and how far each lesson is", async ({
  page,
}) => {
  await resume(page, COURSE, "./?lesson");
  for (const [title, progress] of [
    ["Taking a float apart", "Done"],
    ["Staying inside a buffer", "Done"],
    ["Inputs and outputs", "At step 4"],
    ["Cheap multiplication", "At step 5"],
    ["Staying inside an image", "At step 3"],
  ]) {
    await expect(page.getByRole("link", { name: title })).toContainText(progress);
  }
  await expect(page.getByText("Done", { exact: true })).toHaveCount(2);
});

test("released attempts and predictions are as they were left", async ({ page }) => {
  await resume(page, COURSE, "./?lesson=io&step=4");
  await expect(page.getByRole("radio").nth(1)).toBeChecked();
  await expect(page.getByLabel("unit")).toHaveValue("vec4");
  await expect(outcome(page)).toContainText("As you predicted");

  await page.goto("./?lesson=frexp&step=6");
  await expect(editor(page)).toContainText("load_const (0x83ff)");
  await expectGrade(page, "Solved");

  await page.goto("./?lesson=amul&step=5");
  await expect(editor(page)).toContainText("%5 = imul24");
  await expectGrade(page, "Not yet");

  await page.goto("./?lesson=buffers&step=5");
  await expect(page.getByLabel("ubo 1 u32")).toHaveValue(/0xfffffffc|4294967292/);
  await expectGrade(page, "Solved");

  await page.goto("./?lesson=order&step=5");
  await expect(passesOn(page).first()).toHaveText("lower_vars_to_ssa");
});
