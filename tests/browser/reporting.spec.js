import { expect, test } from "@playwright/test";
import { dataPath, expectAccessible, open } from "./lab.js";

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("a long reproducer is reduced and reported", async ({ page, context }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("1k-frexp-hole.nir"));
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("after lower_frexp");
  await lab.button("Report").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByLabel("Markdown for")).toHaveValue(/#v1\.[\w-]{8000}/);
  const download = page.waitForEvent("download");
  await lab.button("Reproducer file").click();
  expect((await download).suggestedFilename()).toBe("reproducer.nir");
  await expectAccessible(page);

  await lab.button("Reduce").click();
  await expect(dialog).toContainText("Reduced from 881 to 4 instructions");
  await dialog.getByLabel("A short note").fill("NaN <b>in</b>");
  await lab.button("Close").click();
  await lab.lines("after", ".added").first().click();
  await lab
    .lines("after", ".added")
    .nth(2)
    .click({ modifiers: ["Shift"] });

  await lab.button("Report").click();
  await expect(dialog).toContainText("Report copied");
  const report = await clipboard(page);
  expect(report).toMatch(
    /^NaN `<b>in<\/b>`.*differs after lower_frexp.*Counterexample.*Lines \d+ to \d+, after.*<details>/s,
  );

  const other = await context.newPage();
  const reader = await open(other, report.match(/\((http.*)\)/)[1]);
  await expect(reader.lines("after", ".selected")).toHaveCount(3);
  await expect(other.getByRole("note")).toContainText("NaN <b>in</b>");
});

test("a reduction that is stopped keeps its best result", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(dataPath("../../bench/10k.nir"));
  await lab.button("Report").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("What to keep").selectOption("Keep fmul");
  // From within the page, so that no machine is fast enough to finish first.
  await page.locator(".reduce").evaluate((section) => {
    const observer = new MutationObserver(() => {
      if (!/after [1-9]/.test(section.textContent)) return;
      observer.disconnect();
      section.querySelector("button").click();
    });
    observer.observe(section, { subtree: true, childList: true, characterData: true });
  });
  await lab.button("Reduce").click();
  await expect(dialog).toContainText(/Stopped, and reduced from 8,824 to [\d,]+ instructions/);
  await lab.button("Close").click();
  await expect(lab.editor).toContainText("// passes:");
});

test("the clipboard follows the note, and a local link comes with its reproducer", async ({
  page,
}) => {
  const lab = await open(page);
  await lab.button("Report").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Report copied");
  await expect(dialog).toContainText("others cannot open its link");
  await dialog.getByLabel("A short note").pressSequentially("Seen on V3D");
  await lab.button("Close").click();
  await expect.poll(() => clipboard(page)).toMatch(/^Seen on V3D.*\/\/ passes: lower_printf/s);
});

test("a comparison is reduced, and its reproducer opens as a comparison", async ({ page }) => {
  const lab = await open(page);
  await lab.pickFile(["explicit", "mutant"].map((side) => dataPath(`runs/doubles.${side}.nir`)));
  await lab.button("Reduce and report").click();
  await lab.button("Reduce").click();
  await expect(page.getByRole("dialog")).toContainText(/Reduced from \d+ to \d+/);
  await expect(page.locator(".report-preview")).toHaveValue(/differ/);
  const download = page.waitForEvent("download");
  await lab.button("Reproducer file").click();
  await lab.button("Close").click();
  const counts = await lab.result.locator(".counts").innerText();
  await lab.example("When 24 bits are enough");
  await lab.pickFile(await (await download).path());
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText(/Differs.*SSBO/);
  await expect(lab.result.locator(".counts")).toHaveText(counts, { useInnerText: true });
});

test("a reproducer is saved as a test for Mesa, which names what it lacks", async ({ page }) => {
  const lab = await open(page);
  await lab.button("Report").click();
  await lab.button("Test for Mesa").click();
  await expect(page.getByLabel("C++ for Mesa")).toHaveValue(/nir_lower_printf, &pass_options/);
  await expectAccessible(page);
  const download = page.waitForEvent("download");
  await lab.button("Save test").click();
  expect((await download).suggestedFilename()).toBe("reproducer_tests.cpp");

  await lab.button("Close").click();
  await lab.paste("32 %1 = fddx %0");
  await lab.button("Report").click();
  await lab.button("Test for Mesa").click();
  await expect(page.locator(".report-alert.error")).toContainText("no longer has this op");
});
