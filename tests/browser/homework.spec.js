import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { data, dataPath, expectAccessible, file, retype } from "./lab.js";
import { native } from "./native.js";

const LESSON = data("homework/lesson.md");
/** The frozen links lead to another host. */
const here = (name) => `./?lesson#${data(`homework/${name}`).trim().split("#")[1]}`;

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const editor = (page) => page.getByRole("textbox", { name: "The lesson’s Markdown" });
const outcome = (page) => page.getByRole("region", { name: "Lesson" }).getByRole("status");
const stepInPreview = (page) => page.frameLocator("iframe").locator("#step-title");

async function pickFile(page, picked) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Open file").click();
  await (await chooser).setFiles(picked);
}

async function write(page, markdown) {
  await page.goto("./?lesson&write");
  await pickFile(page, file("lesson.md", markdown));
  await expect(page.locator(".toast")).toContainText("Opened lesson.md");
}

async function copied(page, name) {
  await button(page, name).click();
  await expect(page.locator(".toast")).toContainText("Link copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

async function saved(page, name) {
  const download = page.waitForEvent("download");
  await button(page, name).click();
  return (await download).path();
}

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

test("a lesson goes out as a link, and its hand-ins are graded", async ({ page, context }) => {
  await write(page, `\ufeff${LESSON.replaceAll("\n", "\r\n")}`);
  const link = await copied(page, "Share");
  expect(readFileSync(await saved(page, "Save file"), "utf8")).toBe(LESSON);

  const student = await context.newPage();
  await student.goto(link);
  await expect(student.getByText("Not part of the course")).toBeVisible();
  // Making the change first neither reveals the answer nor locks the choice.
  await button(student, "More").click();
  await student.getByRole("button", { name: /passes/i }).click();
  await student.getByRole("checkbox", { name: "opt_dce" }).check();
  await expect(student.locator(".line.removed").first()).toBeVisible();
  await student.getByRole("radio", { name: "Keep it" }).check();
  await student.getByRole("radio", { name: "Remove it" }).check();
  await expect(student.getByRole("article")).not.toContainText(/predicted|find out/);
  await student.getByRole("link", { name: "Next", exact: true }).click();
  const input = student.getByRole("textbox", { name: "NIR input" });
  const shader = LESSON.match(/(?<=```shader\n)[^`]*/g)[1];
  await input.fill(shader.replace("imul", "iadd"));
  await button(student, "Hand in").click();
  await expect(student.getByRole("dialog")).toContainText("Attempted");
  await student.getByLabel("Your name").fill("Zoë");
  const early = await copied(student, "Copy as a link");
  await button(student, "Close").click();

  await input.fill(shader.replace("imul %2, %1", "iadd %2, %2"));
  await button(student, "Check my answer").click();
  await expect(outcome(student)).toContainText("Solved");
  await input.fill("a later experiment");
  await student.reload();
  await expect(input).toHaveText("a later experiment");
  await button(student, "Hand in").click();
  const late = await saved(student, "Save as a file");

  const csv = native(["grade", "--csv", dataPath("homework/lesson.md"), early, late]).split("\n");
  expect(csv[1]).toBe('"Zoë",1,2,"right","wrong","<link 1>",""');
  expect(csv[2]).toContain('"Zoë",2,2,"right","right"');

  await page.bringToFront();
  await drop(page, { "zoë.json": readFileSync(late, "utf8"), "cut.json": '{"nirlabHandIn' });
  const rows = page.getByRole("region", { name: "Marks" }).getByRole("row");
  await expect(rows).toHaveCount(3);
  await page.evaluate((link) => navigator.clipboard.writeText(link), early);
  await page.keyboard.press("ControlOrMeta+v");
  await expect(rows).toHaveText([/^Name/, /Zoë22rightright/, /not graded/, /Zoë12rightwrong/]);
  await expectAccessible(page);
  const own = readFileSync(await saved(page, "Save CSV"), "utf8").split("\n");
  expect(own.slice(0, 2)).toEqual([csv[0], '"Zoë",2,2,"right","right","zoë.json",""']);
  await button(page, "Close").click();
  await expect(editor(page)).toContainText("# Week 3");

  await page.goto(early);
  await expect(page.getByRole("main")).toContainText("Predicted: Remove it");
});

test("mending typos keeps the progress, and a changed exercise is checked again", async ({
  page,
  context,
}) => {
  const student = await context.newPage();
  const visit = async (markdown, step) => {
    await page.bringToFront();
    await write(page, markdown);
    const link = await copied(page, "Share");
    await student.goto(link.replace("#", `&step=${step}#`));
    return link;
  };
  const typos = LESSON.replace("No product", "No prodcut").replace("Remove it", "Remvoe it");
  const first = await visit(typos, 1);
  await student.getByRole("radio", { name: "Remvoe it" }).check();
  await student.getByRole("link", { name: "Next", exact: true }).click();
  const input = student.getByRole("textbox", { name: "NIR input" });
  await input.fill(LESSON.match(/(?<=```shader\n)[^`]*/g)[1].replace("imul %2, %1", "iadd %2, %2"));
  await button(student, "Check my answer").click();
  await expect(outcome(student)).toContainText("Solved");

  await visit(LESSON, 2);
  await expect(student.locator("#step-title")).toHaveText("No product");
  await expect(outcome(student)).toContainText("Solved");
  await button(student, "Back").click();
  await expect(student.getByRole("radio", { name: "Remove it" })).toBeChecked();

  await visit(LESSON.replace("0 imul |", "0 imul iadd |"), 2);
  await expect(input).toContainText("iadd %2, %2");
  await expect(outcome(student)).toBeEmpty();

  await visit(LESSON.replace("Week 3", "Week 4"), 1);
  await expect(student.getByRole("radio", { name: "Remove it" })).not.toBeChecked();
  await student.goto(first);
  await expect(student.getByRole("radio", { name: "Remvoe it" })).toBeChecked();
});

test("the editor refuses GLSL that is broken, or solved from the start", async ({ page }) => {
  const branches = readFileSync("www/lessons/13-branches.md", "utf8");
  const mistake = page.getByRole("region", { name: "Preview" }).getByRole("status");
  for (const [code, says] of [
    ["shade = 1.0 - uv.y;", "solved before the student"],
    ["if (uv.x < uv.y) shad = 1.0;", "the shader has an error"],
  ]) {
    await write(page, branches.replace("if (uv.x < uv.y) shade = 1.0 - uv.y;", code));
    await expect(mistake).toContainText(says);
  }
  await button(page, "Share").click();
  await expect(page.locator(".toast")).toContainText("No link was made");
});

test("the preview follows the caret, and names a mistake at its line", async ({ page }) => {
  await page.goto("./?lesson");
  await page.getByRole("link", { name: "Write a lesson" }).click();
  await expect(stepInPreview(page)).toHaveText("Unused values");
  await editor(page).press("ControlOrMeta+End");
  await expect(stepInPreview(page)).toHaveText("Twice, without a product");
  await page.keyboard.insertText("## Third\n```show\ntab: run\ntab: grap\n```");
  const mistake = page.getByRole("region", { name: "Preview" }).getByRole("status");
  await expect(mistake).toContainText("tab: grap is no setting");
  await expect(page.locator(".cm-lintRange-error").last()).toContainText("grap");
  await button(page, "Share").click();
  await expect(page.locator(".toast")).toContainText("No link was made");
  await mistake.getByRole("button").click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("h");
  await expect(stepInPreview(page)).toHaveText("Third");
  await expect(mistake).toBeEmpty();

  await pickFile(page, file("huge.md", "x".repeat(300_000)));
  await expect(page.locator(".toast")).toContainText("over the limit of 256 KiB");
  await button(page, "Format").click();
  await expect(page.getByRole("dialog")).toContainText("light: TEXT");
});

test("a draft outlasts a reload, a second tab and a file that is opened", async ({
  page,
  context,
}) => {
  await page.goto("./?lesson&write");
  await retype(editor(page), "# First");
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(editor(other)).toHaveText("# First");
  await retype(editor(other), "# Second");
  await editor(page).press("End");
  await page.keyboard.type(" again");
  for (const [tab, text] of [
    [page, "# First again"],
    [other, "# Second"],
  ]) {
    await tab.reload();
    await expect(editor(tab)).toHaveText(text);
  }
  await page.evaluate((link) => navigator.clipboard.writeText(link), here("lesson-v1.txt"));
  await editor(page).press("ControlOrMeta+a");
  await editor(page).press("ControlOrMeta+v");
  await expect(editor(page)).toContainText("# Week 3");
  await pickFile(page, file("third.md", "# Third"));
  await expect(editor(page)).toHaveText("# Third");
  await button(page, "Drafts").click();
  const titles = ["Third", "Week 3", "First again", "Second"];
  await expect(page.locator("#drafts .earlier-entry span")).toHaveText(titles);
});

test("someone else's lesson stays text, and has progress of its own", async ({ page }) => {
  const markup = "<b>x</b> [a](javascript:void) ![b](https://example.org/b.png) <javascript:void>";
  const amul = readFileSync("www/lessons/7-amul.md", "utf8");
  await write(page, amul.replace("The two `amul`s", markup));
  const link = await copied(page, "Share");
  await page.goto(link.replace("#", "&step=4#"));
  await expect(page.getByRole("article")).toContainText(markup);
  await expect(page.getByRole("article").locator("a, img, b")).toHaveCount(0);
  await page.getByRole("radio").first().check();

  await write(page, amul.replace("# Cheap multiplication", "# Narrow products"));
  const sibling = (await copied(page, "Share")).replace("#", "&step=4#");
  for (const address of [sibling, "./?lesson=amul&step=4"]) {
    await page.goto(address);
    await expect(page.getByRole("radio").first()).not.toBeChecked();
  }
  await expect(page.getByText("Not part of the course")).toHaveCount(0);
  await page.goto(link.replace("#", "&step=4#"));
  await expect(page.getByRole("radio").first()).toBeChecked();
  await page.goto(link.slice(0, -40));
  await expect(page.getByRole("alert")).toContainText("The link is cut off");
});

for (const [colorScheme, width] of [
  ["light", 1366],
  ["dark", 360],
]) {
  test(`homework is accessible, ${colorScheme} at ${width} px`, async ({ page }) => {
    const expectUsable = async () => {
      await expectAccessible(page);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
    };
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 760 });
    await page.goto("./?lesson&write");
    await retype(editor(page), "# No step\n```show\ntab: run\n```");
    await expect(page.locator(".mistake")).toBeAttached();
    await expectUsable();
    await page.goto(here("lesson-v1.txt"));
    await expect(page.getByRole("radio").first()).toBeVisible();
    await expectUsable();
    await button(page, "Hand in").click();
    await expectUsable();
    await page.goto(here("hand-in-v1.txt"));
    await expect(page.getByRole("heading", { name: "Ada" })).toBeVisible();
    await expectUsable();
  });
}
