// The site as a whole: what it fetches, what it may fetch, and how it works without a network.

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { preview } from "vite";
import { open } from "./lab.js";

/** Uses each part that loads on demand. */
async function useEverything(page, lab) {
  await lab.showGraph();
  await lab.paste("32 %1 = fmull %0, %0");
  await lab.button("Change to fmul").click();
  await lab.more("Embed…");
  await expect(page.getByLabel("HTML for the embed")).toHaveValue(/<iframe/);
  await lab.button("Close").click();
  await lab.more("Rules…");
  await expect(page.getByRole("region", { name: "Verdicts" })).toContainText("No rules yet");
  await lab.button("Close").click();
  await page.getByRole("tab", { name: "Changes" }).click();
}

test("parts load on demand, from this origin alone, and within the policy", async ({
  page,
  context,
  baseURL,
}) => {
  const [requests, complaints] = [[], []];
  context.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  const lab = await open(page);
  const onDemand = () => requests.filter((url) => /help-|GraphPanel|Embed|RulesDialog/.test(url));
  expect(onDemand()).toEqual([]);
  await useEverything(page, lab);
  expect(onDemand().length).toBeGreaterThan(3);
  expect(requests.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  expect(complaints).toEqual([]);
});

test("a first visit shows its result without WebAssembly, and the engine agrees", async ({
  page,
  context,
}) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await context.route("**/*.wasm", (route) => released.then(() => route.continue()));
  const lab = await open(page, "./");
  await expect(lab.lines("after", ".changed").last()).toContainText("store_output");
  await expect(lab.pass("lower_io")).toBeChecked();
  const shown = () => page.locator(".line code").allTextContents();
  const prebuilt = await shown();
  release();
  await lab.pass("lower_io").uncheck();
  await expect(lab.result).toContainText("No changes");
  await lab.pass("lower_io").check();
  await expect.poll(shown).toEqual(prebuilt);
});

test("all that the page can do takes three workers", async ({ page }) => {
  // With more cores, a picture that takes long gets helpers.
  await page.addInitScript("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 1 })");
  const lab = await open(page);
  await lab.example("A Shadertoy image");
  await expect(page.locator(".preview canvas")).toHaveAttribute("data-stage", "sharp");
  await useEverything(page, lab);
  const names = page.workers().map((worker) => worker.url().match(/(\w+)Worker/)[1]);
  expect(names.sort()).toEqual(["compile", "main", "workbench"]);
});

test("the policy stops inline code and other origins", async ({ page, baseURL }) => {
  await open(page);
  const refused = await page.evaluate(
    async (otherOrigin) => {
      const refusals = ["script", "style"].map(
        (tag) =>
          new Promise((resolve) => {
            const element = Object.assign(document.createElement(tag), { textContent: "a\n{}" });
            element.addEventListener("securitypolicyviolation", (event) =>
              resolve(event.effectiveDirective),
            );
            document.head.append(element);
          }),
      );
      const fetched = fetch(otherOrigin, { mode: "no-cors" }).then(
        () => "fetched",
        () => "refused",
      );
      return Promise.all([...refusals, fetched]);
    },
    baseURL.replace("localhost", "127.0.0.1"),
  );
  expect(refused).toEqual(["script-src-elem", "style-src-elem", "refused"]);
});

test.describe("with its service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a first visit to the list of lessons stores the site", async ({ page }) => {
    await page.goto("./?lesson");
    const count = async () =>
      (await (await caches.open((await caches.keys())[0] ?? "")).keys()).length;
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    expect(await page.evaluate(count)).toBeGreaterThan(20);
  });

  test("a new release arrives on the next load, and then works offline", async ({ page }, info) => {
    const folder = info.outputPath("site");
    cpSync("dist", folder, { recursive: true });
    const server = await preview({
      configFile: false,
      base: "/course/nirlab/",
      build: { outDir: folder },
      preview: { port: 0, headers: { "Cache-Control": "max-age=600" } },
    });
    const address = server.resolvedUrls.local[0];
    await open(page, address);
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));

    const edit = (name, from, to) =>
      writeFileSync(join(folder, name), readFileSync(join(folder, name), "utf8").replace(from, to));
    edit("index.html", "<title>", "<title>Second ");
    edit("service-worker.js", 'RELEASE = "', 'RELEASE = "second');
    await page.goto("about:blank");
    await open(page, address);
    await expect(page).toHaveTitle(/^Second/);
    const isSettled = async () => {
      const { installing, waiting, active } = await navigator.serviceWorker.ready;
      return (
        (await caches.keys()).length === 2 &&
        !installing &&
        !waiting &&
        active.state === "activated"
      );
    };
    await expect.poll(() => page.evaluate(isSettled)).toBe(true);

    await server.close();
    const session = await page.context().newCDPSession(page);
    await session.send("Network.clearBrowserCache");
    await page.goto("about:blank");
    const lab = await open(page, address);
    await expect(page).toHaveTitle(/^Second/);
    await useEverything(page, lab);
  });
});
