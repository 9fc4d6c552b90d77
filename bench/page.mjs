// How the built page responds, in headless Chromium. Memory figures need Linux's /proc.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";

const KEYSTROKES = 21;
const LOG_BYTES = 100e6;

const server = await preview({ logLevel: "silent" });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

async function openPage() {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(server.resolvedUrls?.local[0] ?? "");
  await page.locator(".line").first().waitFor();
  return page;
}

/**
 * The median time from a key to the frame that shows its result, with every pass on.
 * @param {string} file
 */
async function typingLatency(file) {
  const page = await openPage();
  for (const pass of await page.locator(".switch").all()) await pass.check();
  const dump = readFileSync(new URL(file, import.meta.url), "utf8");
  const buffer = Buffer.from(dump.replace("\n", "\nname: x\n"));
  await page.locator("[type=file][multiple]").setInputFiles({ name: file, mimeType: "", buffer });
  await page.getByLabel("Fold unchanged lines").click();
  await page.locator(".diff").getByText("x", { exact: true }).first().waitFor();
  await page.locator(".cm-line").nth(1).click();
  const times = [];
  for (let typed = 1; typed <= KEYSTROKES; typed++) {
    const latency = page.evaluate(timeUntilShown, `name: x${"y".repeat(typed)}`);
    await page.waitForTimeout(100);
    await page.keyboard.press("y");
    times.push(await latency);
  }
  await page.close();
  return times.sort((a, b) => a - b)[KEYSTROKES >> 1] ?? 0;
}

/**
 * Runs in the page.
 * @param {string} text
 * @returns {Promise<number>}
 */
function timeUntilShown(text) {
  return new Promise((resolve) => {
    const onKey = (/** @type {Event} */ { timeStamp }) => {
      const look = () => {
        if (!document.querySelector(".diff")?.textContent.includes(text))
          requestAnimationFrame(look);
        // A task queued in a frame runs once that frame is painted.
        else setTimeout(() => resolve(performance.now() - timeStamp));
      };
      look();
    };
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
}

/** @param {"VmRSS" | "VmHWM"} field The current or the peak size of the page's process. */
async function rendererBytes(field) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]);
  return 1024 * Math.max(...sizes.map(Number));
}

async function openHugeLog() {
  const folder = mkdtempSync(join(tmpdir(), "nirlab-"));
  const sample = new URL("../tests/data/logs/print-23.3-printf-loop.log", import.meta.url);
  const log = readFileSync(sample, "utf8");
  writeFileSync(join(folder, "huge.log"), log.repeat(Math.ceil(LOG_BYTES / log.length)));
  const page = await openPage();
  const longest = await page.evaluateHandle(() => {
    const task = { duration: 0 };
    new PerformanceObserver((list) => {
      task.duration = Math.max(task.duration, ...list.getEntries().map((entry) => entry.duration));
    }).observe({ type: "longtask" });
    return task;
  });
  const [before, start] = [await rendererBytes("VmRSS"), performance.now()];
  await page.locator("[type=file][multiple]").setInputFiles(join(folder, "huge.log"));
  await page.getByText("After · nir_").waitFor();
  const seconds = (performance.now() - start) / 1000;
  const memory = ((await rendererBytes("VmHWM")) - before) / LOG_BYTES;
  const { duration } = await longest.jsonValue();
  rmSync(folder, { recursive: true });
  const blocked = duration ? `${duration} ms` : "under 50 ms";
  return `${seconds.toFixed(1)} s, ${memory.toFixed(1)} times its size in memory, longest task ${blocked}`;
}

console.log(`Opening a 100 MB log: ${await openHugeLog()}`);
for (const file of ["1k.nir", "10k.nir"]) {
  console.log(`Keystroke to painted result, ${file}: ${(await typingLatency(file)).toFixed(0)} ms`);
}
await browser.close();
await server.close();
