import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { open, stored } from "./lab.js";

test("an embed works in a frame, and leaves the visitor's work alone", async ({
  page,
  context,
  baseURL,
}) => {
  const lab = await open(page);
  await page.getByLabel("max_buffer_size").fill("64");
  await lab.more("Embed…");
  await page.getByRole("combobox", { name: "Theme" }).selectOption("Dark");
  await lab.button("Copy the HTML").click();
  await expect(lab.toast).toContainText("HTML copied");
  const snippet = await page.evaluate(() => navigator.clipboard.readText());
  await lab.button("Close").click();
  await lab.paste("32 %777 = fneg %1");
  await page.close({ runBeforeUnload: true });

  // With the same origin, the frame has the same storage.
  const course = await context.newPage();
  await course.route("**/course.html", (route) =>
    route.fulfill({ contentType: "text/html", body: snippet }),
  );
  await course.goto(`${baseURL}course.html`);
  const storage = async () =>
    (await stored(course)) +
    (await course.evaluate(() => JSON.stringify([localStorage, sessionStorage, history.length])));
  await expect.poll(storage).toContain("%777");
  const frame = course.frameLocator("iframe");
  const size = frame.getByLabel("max_buffer_size");
  await expect(size).toHaveValue("64");
  const before = await storage();
  expect(before).not.toContain('"128"');
  await expect(frame.locator(".step")).toHaveCount(1);
  await expect(frame.locator("html")).toHaveAttribute("data-theme", "dark");

  const link = frame.getByRole("link", { name: "Open in nirlab" });
  await frame.getByRole("button", { name: "Edit the input" }).click();
  await frame.getByRole("textbox", { name: "NIR input" }).fill("32 %888 = fabs %1");
  const original = await link.getAttribute("href");
  await size.fill("128");
  await expect(frame.getByRole("region", { name: "Result" })).toContainText("%888");
  await expect(link).not.toHaveAttribute("href", original);
  const edited = await link.getAttribute("href");
  await frame.getByRole("button", { name: "Reset" }).click();
  await expect(size).toHaveValue("64");
  await course.reload();
  await expect(size).toHaveValue("64");
  expect(await storage()).toBe(before);

  const whole = await open(course, edited);
  await expect(whole.editor).toHaveText("32 %888 = fabs %1");
  await expect(whole.button("Share")).toBeVisible();
});

test("a sandboxed frame works with the permissions that the manual lists", async ({
  page,
  baseURL,
}) => {
  const sandbox = readFileSync("docs/page.md", "utf8").match(/sandbox="[^"]*"/)[0];
  const body = `<iframe src="${baseURL}?embed" ${sandbox} allow="clipboard-write" width="1200" height="600"></iframe>`;
  const address = `${baseURL.replace("localhost", "127.0.0.1")}course.html`;
  // A routed page counts as a public one, which needs leave to embed a local server.
  await page.context().grantPermissions(["local-network-access"]);
  await page.route(address, (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto(address);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "Copy or save" }).click();
  await frame.getByRole("button", { name: "Copy the result" }).click();
  await expect(frame.locator(".toast")).toContainText("Result copied");
  const download = page.waitForEvent("download");
  await frame.getByRole("button", { name: "Copy or save" }).click();
  await frame.getByRole("button", { name: "Download the result" }).click();
  expect((await download).suggestedFilename()).toBe("result.nir");
});

test("large type is remembered, and the result can have the whole window", async ({ page }) => {
  const lab = await open(page);
  const height = async (locator) => (await locator.first().boundingBox()).height;
  await lab.more("Large type");
  await page.reload();
  expect(await height(page.locator(".line"))).toBe(33);
  expect(await height(page.locator(".cm-line"))).toBeCloseTo(30, 0);
  await lab.more("Hide the input");
  await lab.more("Hide the passes");
  expect(await lab.result.boundingBox()).toEqual({ x: 0, y: 48, width: 1440, height: 952 });
  await lab.lines("after").filter({ hasText: "= ult" }).click();
  await page.getByRole("button", { name: "input line" }).click();
  await expect(lab.editor).toBeFocused();
});
