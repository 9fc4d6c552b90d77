// What release 0.2.0 stored must open whole, and mean what it meant. Like tests/released, this is
// frozen: if the page's controls change, mend how they are found, and never what is expected.

import { expect, test } from "@playwright/test";
import { native } from "./native.js";
import {
  button,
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
  result,
  resume,
  runResults,
  selectedLines,
} from "./released.js";

const json = (name) => JSON.parse(data(`0.2.0/${name}.json`));

const LINKS = json("links");
const { history, sessionStorage, ...WORK } = json("saved-work");
/** The data has only the size of the log, which is this text. */
const LOG = data("passes.log") + "a line of the driver's own\n".repeat(80_000);
for (const id of Object.keys(WORK.indexedDB.logs)) WORK.indexedDB.logs[id] = LOG;

/** The options that correct a published pass. That release had them off unless they were named. */
const CORRECTIONS = {
  lower_frexp: "exact",
  lower_printf: "unsigned_check",
  lower_robust_buffer_access: "no_wrap",
  lower_robust_image_access: "check_sample",
};

// The cards of four passes need this much to start unfolded.
test.use({ viewport: { width: 1800, height: 1200 } });

const inputOf = (part) =>
  WORK.indexedDB.pieces.find(({ work }) => work.input.includes(part)).work.input;

async function expectCorrected(page, passes, checked) {
  for (const pass of passes) {
    const details = button(page, `Details of ${pass}`);
    if ((await details.getAttribute("aria-expanded")) === "false") await details.click();
    await expect(correction(page, CORRECTIONS[pass])).toBeChecked({ checked });
  }
}

const expectPublished = (page, ...passes) => expectCorrected(page, passes, false);

/** Work that has all four passes on. Only the corrected `lower_frexp` multiplies. */
async function expectFourPasses(page, name, isCorrected) {
  await expect(editor(page)).toContainText(`name: ${name}`);
  await expect(passesOn(page)).toHaveText(Object.keys(CORRECTIONS));
  await expectCorrected(page, Object.keys(CORRECTIONS), isCorrected);
  await expect(result(page)).toContainText("0x807fffff");
  await expect(result(page).getByText("fmul")).toHaveCount(Number(isCorrected));
}

/** The work that was made last. The link `published` holds the same. */
async function expectLastWork(page) {
  await expect(selectedLines(page)).toHaveText([/= ior/]);
  await expectFourPasses(page, "published", false);
  await expect(page.getByRole("note")).toHaveText("Seen on V3D");
  await expectInput(page, inputOf("name: published"));
  await page.getByRole("tab", { name: "Run" }).click();
  await expect(page.getByLabel("ssbo 0 f32")).toHaveValue("40.0, 0.0");
  await expect(runResults(page)).toHaveText(["0.625", "-40.0"]);
}

async function expectGlsl(page) {
  await expect(passesOn(page)).toHaveText(["lower_io", "lower_frexp"]);
  await expectPublished(page, "lower_frexp");
  await expect(result(page)).toContainText("@load_input");
  await expectInput(page, inputOf("#version 450"));
}

test("a later visit has each piece of work that 0.2.0 stored", async ({ page }) => {
  await resume(page, WORK);
  await expectLastWork(page);
  await openEarlier(page, "corrected");
  await expectFourPasses(page, "corrected", true);
  await openEarlier(page, "unnamed");
  await expectFourPasses(page, "unnamed", false);

  await openEarlier(page, "rules");
  await expect(result(page)).toContainText("ishl");
  await button(page, "Edit and prove").click();
  await expect(page.getByRole("textbox", { name: "Rules" }).locator(".cm-line")).toHaveText([
    '# "Eight" is 2³',
    "(('imul', a, 8), ('ishl', a, 3)),",
  ]);
  await page.keyboard.press("Escape");

  await openEarlier(page, "big.log");
  await expect(result(page)).toContainText("After · nir_opt_algebraic");
  await page.locator(".pass-log").getByRole("button", { name: "nir_opt_dce" }).click();
  await expect(result(page)).toContainText("ineg");

  await openEarlier(page, "opened.nir");
  await expect(passesOn(page)).toHaveText(["lower_frexp", "opt_dce"]);
  await expectPublished(page, "lower_frexp");
  await expect(flag(page, "keep_nonfinite")).toBeChecked();
  await expectInput(page, inputOf("name: file"));

  await openEarlier(page, "passes: lower_io");
  await expectGlsl(page);
});

test("a tab that 0.2.0 left open has its work, even without the database", async ({ page }) => {
  await resume(page, { history, sessionStorage });
  await expectLastWork(page);
});

test("the links and the reproducer of 0.2.0 open whole", async ({ page }) => {
  await page.goto(here(LINKS.published));
  await expectLastWork(page);
  await expect(page.locator(".toast.error")).toHaveCount(0);

  await page.goto(here(LINKS.glsl));
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Picture");
  await page.getByRole("tab", { name: "Changes" }).click();
  await expectGlsl(page);

  await page.goto(here(LINKS.wgsl));
  await expect(editor(page)).toContainText("fn paint(corner: Corner)");
  await expect(passesOn(page)).toHaveText(["lower_io", "lower_frexp"]);
  await expect(result(page)).toContainText("MESA_SHADER_VERTEX");
  await expect(result(page)).toContainText("@store_output");

  await openFile(page, "reproducer.nir", data("0.2.0/reproducer.nir"));
  await expectFourPasses(page, "published", false);
});

/** Goes through the lesson `Four holes`, which names no correction but in its first `change`. */
async function expectLesson(page, link) {
  await page.goto(link);
  await page.getByRole("radio", { name: "Yes" }).check();
  await expectPublished(page, "lower_frexp");
  await button(page, "Do it for me").click();
  await expectCorrected(page, ["lower_frexp"], true);
  await expect(outcome(page)).toContainText("As you predicted");

  await nextStep(page, "No frexp");
  await flag(page, "lower_frexp").check();
  await expectPublished(page, "lower_frexp");
  await expectGrade(page, "Solved");

  await nextStep(page, "An offset that wraps");
  await page.getByLabel("ubo 1 u32").fill("0xfffffffc");
  await expectGrade(page, "Solved");

  await nextStep(page, "The other two");
  await expectPublished(page, "lower_printf", "lower_robust_image_access");
  await expect(page.getByLabel("max_buffer_size")).toHaveValue("64");
}

async function nextStep(page, title) {
  await page.getByRole("link", { name: "Next", exact: true }).click();
  await expect(page.locator("#step-title")).toHaveText(title);
}

test("a lesson's link of 0.2.0 still means the published passes", async ({ page }) => {
  await expectLesson(page, here(LINKS.lesson));
});

test("a draft of 0.2.0 still means the published passes", async ({ page }) => {
  await resume(page, json("drafts"), "./?lesson&write");
  await expect(page.getByRole("textbox", { name: "Markdown" })).toContainText("# Four holes");
  await button(page, "Practice").click();
  await button(page, "Share").click();
  await expect(page.locator(".toast")).toContainText("Link copied");
  await expectLesson(page, await page.evaluate(() => navigator.clipboard.readText()));
});

test("progress in the homework of 0.2.0 gets the same grades", async ({ page }) => {
  await resume(page, json("progress"), here(LINKS.lesson));
  await expect(page.getByRole("radio", { name: "Yes" })).toBeChecked();
  await expectCorrected(page, ["lower_frexp"], true);
  await nextStep(page, "No frexp");
  await expectPublished(page, "lower_frexp");
  await expectGrade(page, "Solved");
  await nextStep(page, "An offset that wraps");
  await expectGrade(page, "Solved");
  await button(page, "Hand in").click();
  await expect(page.getByLabel("Your name")).toHaveValue("Ada");
  const answers = page.getByRole("list", { name: "Your answers" }).getByRole("listitem");
  await expect(answers).toContainText(["Predicted", "Solved", "Solved"]);

  await resume(page, json("progress-unnamed"), here(LINKS.lesson).replace("#", "&step=2#"));
  await expectPublished(page, "lower_frexp");
  await expectGrade(page, "Solved");
  await nextStep(page, "An offset that wraps");
  await expect(page.getByLabel("ubo 1 u32")).toHaveValue("64");
  await expectGrade(page, "Not yet");
});

test("progress in the course of 0.2.0 gets the same grades", async ({ page }) => {
  await resume(page, json("progress"), "./?lesson");
  await expect(page.getByText("Done", { exact: true })).toHaveCount(4);
  for (const exercise of ["frexp&step=6", "buffers&step=5", "printf&step=6", "rules&step=4"]) {
    await page.goto(`./?lesson=${exercise}`);
    await expectGrade(page, "Solved");
  }
  await page.goto("./?lesson=frexp&step=5");
  await expect(outcome(page)).toContainText("As you predicted");
  await expectCorrected(page, ["lower_frexp"], true);
});

test("a hand-in of 0.2.0 shows its answers", async ({ page }) => {
  await page.goto(here(LINKS.handIn));
  await expect(page.getByRole("heading", { name: "Ada" })).toBeVisible();
  const answers = page.getByRole("main").locator("section");
  await expect(answers).toContainText([
    "Predicted: Yes",
    "exact=false",
    /no_wrap=false.*0xfffffffc/s,
  ]);
});

test("the hand-ins of 0.2.0 get the same grades from the lesson's link", () => {
  const files = ["hand-in", "hand-in-unnamed"].map(
    (name) => `tests/released/data/0.2.0/${name}.json`,
  );
  const rows = native(["grade", "--csv", LINKS.lesson, LINKS.handIn, ...files]).split("\n");
  expect(rows[1]).toBe('"Ada",3,3,"right","right","right","<link 1>",""');
  expect(rows[2]).toContain('"Ada",3,3,"right","right","right"');
  expect(rows[3]).toBe(`"Bo",1,3,"blank","right","wrong","${files[1]}",""`);
});
