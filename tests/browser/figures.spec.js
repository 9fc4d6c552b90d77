import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { expectAccessible, open } from "./lab.js";

async function save(page, format) {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: `Save ${format}` }).click();
  const file = await download;
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** The saved SVG as a program without CSS sees it. Its words are joined into rows by their places. */
async function savedSvg(page) {
  const { name, bytes } = await save(page, "SVG");
  const read = (svg) => {
    const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const all = [...root.querySelectorAll("*")];
    const rows = Map.groupBy(root.querySelectorAll("text"), (text) => text.getAttribute("y"));
    return {
      tags: [...new Set(all.map((element) => element.tagName))].sort(),
      attributes: all.flatMap((element) => element.getAttributeNames()),
      paper: all[0].getAttribute("fill"),
      width: Number(root.getAttribute("width")),
      rows: [...rows.values()].map((words) => words.map((word) => word.textContent).join("")),
    };
  };
  return { name, ...(await page.evaluate(read, bytes.toString())) };
}

test("a diff is saved in either theme, as plain SVG and as PNG", async ({ page }) => {
  const lab = await open(page);
  await lab.save("Save as a figure");
  const light = await savedSvg(page);
  expect(light).toMatchObject({ name: "changes.svg", paper: "#ffffff" });
  expect(light.attributes).not.toContain("class");
  expect(light.attributes).not.toContain("style");
  expect(light.rows.join("\n")).toMatch(/−%6=@printf\(1,&args\)/);
  await expectAccessible(page);

  await lab.button("Dark").click();
  expect((await savedSvg(page)).paper).toBe("#16171c");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  const { name, bytes } = await save(page, "PNG");
  expect([name, bytes.toString("latin1", 1, 4)]).toEqual(["changes.png", "PNG"]);
  expect(bytes.readUInt32BE(16)).toBe(3 * light.width);
});

test("a selection is saved alone", async ({ page }) => {
  const lab = await open(page);
  await lab.paste("32 %1 = fneg %0\n32 %2 = fabs %1\n32 %3 = fsat %2\n32 %4 = frcp %3");
  await lab.lines("after").filter({ hasText: "fabs" }).click();
  await lab
    .lines("after")
    .filter({ hasText: "fsat" })
    .click({ modifiers: ["Shift"] });
  await lab.save("Save as a figure");
  await page.getByRole("dialog").getByRole("button", { name: "After" }).click();
  await page.getByLabel("Line numbers").uncheck();
  expect(await savedSvg(page)).toMatchObject({
    name: "after.svg",
    rows: ["32%2=fabs%1", "32%3=fsat%2"],
  });
});

test("the graph is saved with whole blocks, in which names stay text", async ({ page }) => {
  const lab = await open(page);
  const name = "`<img/onerror=f>`";
  const code = [1, 2, 3, 4, 5, 6].map((number) => `32 %${number} = undefined`).join("\n");
  await lab.paste(
    `impl ${name} {\n32 %0 = deref_var &<script> (uniform float)\n${code}\n}\nimpl b {\nreturn\n}`,
  );
  await lab.showGraph();
  await expect(page.locator(".block").first()).toContainText("<script>");
  await lab.save("Save as a figure");
  await page.getByRole("dialog").getByRole("button", { name: "Before" }).click();
  const { tags, rows } = await savedSvg(page);
  expect(tags).toEqual(["path", "rect", "text"]);
  expect(rows).toContain(name);
  expect(rows).toContain("32%0=deref_var&<script>(uniformfloat)");
  expect(rows.filter((row) => row.endsWith("undefined"))).toHaveLength(6);
});

test("a figure that is too large is refused", async ({ page }) => {
  const lab = await open(page);
  await lab.paste(Array.from({ length: 500 }, (_, at) => `32 %${at} = undefined`).join("\n"));
  await expect(lab.lines("after").first()).toContainText("undefined");
  await lab.save("Save as a figure");
  await expect(page.getByRole("alert")).toContainText(/too large.*8,000 a side.*Select fewer/);
  await expect(lab.button("Save SVG")).toBeDisabled();
});
