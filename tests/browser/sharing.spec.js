// What goes out in a link or a report, and that the page shows it first.

import { expect, test } from "@playwright/test";
import { expectAccessible, open, PRINTF_DUMP } from "./lab.js";

const PASTE = `ada@box:/home/ada$ TOKEN=hunter2 ./app\n// my kernel\n${PRINTF_DUMP}Next:\n32 %1 = fabs %0\n$ exit\n`;
const OWN = `// my kernel\n${PRINTF_DUMP}`.replace(/ +$/gm, "").trimEnd();

test("a dump is lowered to right code, and its link holds nothing else", async ({
  page,
  browser,
}) => {
  const lab = await open(page);
  await lab.paste(PASTE);
  await expect(lab.result).toContainText("ult");
  await expect(page.getByRole("radio", { name: "Corrected" })).toBeChecked();
  await expect(page.getByRole("region", { name: "Verdict" })).toContainText("No difference");

  const dialog = page.getByRole("dialog");
  await lab.button("Report").click();
  await dialog.getByText("What the link and the file hold").click();
  await expect(dialog.getByLabel(/^The shader/)).toHaveValue(OWN);
  await expect(dialog.getByLabel("Markdown for")).not.toHaveValue(/hunter2/);
  await dialog.getByLabel("A short note").fill("Seen on V3D");
  await lab.button("Close").click();

  await lab.button("Share").click();
  await expect(dialog.getByLabel(/^The shader/)).toHaveValue(OWN);
  await expect(dialog.getByLabel("Your note")).toHaveValue("Seen on V3D");
  await expect(dialog).toContainText("The rest of your input is left out");
  await expect(lab.toast).toContainText("Link copied");
  await expectAccessible(page);

  const second = await (await browser.newContext()).newPage();
  const other = await open(second, await page.evaluate(() => navigator.clipboard.readText()));
  await expect(other.editor).toHaveText(/^\/\/ my kernel/);
  await expect(second.getByRole("region", { name: "Shaders" })).toHaveCount(0);
  await expect(second.getByRole("region", { name: "Verdict" })).toContainText("No difference");
});
