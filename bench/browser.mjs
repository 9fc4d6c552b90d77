// The built site in headless Chromium, and the probes that `page.mjs` measures with.

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { preview } from "vite";

/** @typedef {import("@playwright/test").Page} Page */

const port = Number(process.env.PORT ?? 4173);
const server = await preview({ logLevel: "silent", preview: { port } });
export const address = server.resolvedUrls?.local[0] ?? "";
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

export async function stop() {
  await browser.close();
  await server.close();
}

export async function blankPage() {
  const viewport = { width: 1440, height: 900 };
  const page = await browser.newPage({ viewport, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  return page;
}

export async function openPage() {
  const page = await blankPage();
  await page.goto(`${address}?first=1-printf`);
  await page.locator(".line").first().waitFor();
  return page;
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

/**
 * Watches the main thread. Each call of the result tells its longest task since the call before, or
 * since the page began to load.
 * @param {Page} page
 */
export async function watchTasks(page) {
  const durations = await page.evaluateHandle(() => {
    const durations = /** @type {number[]} */ ([]);
    new PerformanceObserver((list) => {
      durations.push(...list.getEntries().map((entry) => entry.duration));
    }).observe({ type: "longtask", buffered: true });
    return durations;
  });
  return async () => {
    await page.waitForTimeout(500);
    const longest = await durations.evaluate((list) => Math.max(0, ...list.splice(0)));
    return longest ? `${longest} ms` : "under 50 ms";
  };
}

/**
 * The time from a key to the frame in which an element comes to hold a text.
 * @param {Page} page
 * @param {string} key
 * @param {string} selector
 * @param {string} text
 */
export async function timeKey(page, key, selector, text) {
  const timer = await page.evaluateHandle(startTimer, { selector, text });
  await page.keyboard.press(key);
  const milliseconds = await timer.evaluate(({ elapsed }) => elapsed);
  await timer.dispose();
  return milliseconds;
}

/**
 * Runs in the page.
 * @param {{ selector: string, text: string }} wanted
 * @returns {{ elapsed: Promise<number> }}
 */
function startTimer({ selector, text }) {
  const isShown = () => document.querySelector(selector)?.textContent.includes(text);
  const elapsed = new Promise((resolve) => {
    const onKey = (/** @type {Event} */ { timeStamp }) => {
      let wasMissing = false;
      // It can go and come back between two frames.
      const observer = new MutationObserver(() => {
        wasMissing ||= !isShown();
        if (wasMissing) observer.disconnect();
      });
      observer.observe(document.body, { subtree: true, attributeFilter: ["data-stage"] });
      const look = () => {
        wasMissing ||= !isShown();
        if (!wasMissing || !isShown()) requestAnimationFrame(look);
        // A task queued in a frame runs once that frame is painted.
        else setTimeout(() => resolve(performance.now() - timeStamp));
      };
      look();
    };
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
  return { elapsed };
}

/**
 * The current or the peak size of the page's process, workers included. It needs Linux's /proc.
 * @param {"VmRSS" | "VmHWM"} field
 */
export async function rendererBytes(field) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => readFileSync(`/proc/${id}/status`, "utf8").match(`${field}:\\s*(\\d+)`)?.[1]);
  return 1024 * Math.max(...sizes.map(Number));
}
