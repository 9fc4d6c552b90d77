// Every example and every step of the course, on each size of screen.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { open } from "./lab.js";

const SCREENS = [
  { width: 390, height: 844 },
  { width: 1024, height: 768 },
  { width: 1280, height: 720 },
  { width: 1440, height: 900 },
  { width: 1280, height: 720, isLarge: true },
];

/** Runs in the page, and lists all that is cut, covered, out of reach or pushed into a second row. */
function findFlaws() {
  const flaws = [];
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter(
      (element) =>
        element.checkVisibility({ visibilityProperty: true }) && !element.closest(".toast"),
    );
  const report = (flaw, element) =>
    flaws.push(
      `${flaw}: ${element.ariaLabel ?? element.className} “${element.textContent.slice(0, 60)}”`,
    );

  for (const control of all("button, select, input, summary, a:not(.prose a)")) {
    let box = control.getBoundingClientRect();
    let needsScrolling = false;
    for (let around = control.parentElement; around; around = around.parentElement) {
      const { overflowY } = getComputedStyle(around);
      if (overflowY === "visible" && !around.matches("#app, .panel, .sidebar")) continue;
      const room = around.getBoundingClientRect();
      if (box.left < room.left - 1 || box.right > room.right + 1) report("sticks out", control);
      if (box.top >= room.top - 1 && box.bottom <= room.bottom + 1) continue;
      if (!/auto|scroll/.test(overflowY) || room.height < Math.min(box.height, 44))
        report("out of reach", control);
      // From here on, it is the scrolling box that must be in reach.
      [box, needsScrolling] = [room, true];
    }
    const hits = document.elementsFromPoint(box.x + box.width / 2, box.y + box.height / 2);
    const top = hits.find((hit) => !hit.closest(".toasts"));
    const isOwn = control.contains(top) || [...(control.labels ?? [])].includes(top);
    if (!needsScrolling && !isOwn && !control.closest("[inert]")) report("covered", control);
  }

  for (const select of all(".panel-bar select, .option select, .pickers select")) {
    const alone = Object.assign(select.cloneNode(), { id: "" });
    alone.append(select.selectedOptions[0].cloneNode(true));
    alone.style.position = "absolute";
    select.after(alone);
    if (alone.offsetWidth > select.offsetWidth + 1) report("cut", select);
    alone.remove();
  }
  for (const text of all(".name, .button, .caption, .wrapped .line .text, .memory td")) {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = text;
    if (scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 3) report("cut", text);
  }
  for (const bar of all(".top-bar, .panel:not(.lesson) > .panel-bar, .timeline-track")) {
    const boxes = [...bar.children].filter(
      (it) => it.offsetWidth > 1 && !it.matches(".unseen, h1"),
    );
    const rows = boxes.map((child) => child.getBoundingClientRect());
    if (rows.some((a) => rows.some((b) => a.top > b.bottom))) report("wraps", bar);
  }
  for (const view of all(".diff, .editor, .sidebar-body, .lesson > article")) {
    const { scrollHeight, clientHeight } = view.querySelector(".cm-scroller") ?? view;
    if (scrollHeight > clientHeight && view.getBoundingClientRect().height < 80)
      report("too low", view);
  }
  if (document.documentElement.scrollWidth > innerWidth) flaws.push("the page scrolls sideways");
  return flaws;
}

/** `inspect` may ask for more of each screen. */
async function expectToFit(page, name, inspect = async () => {}) {
  for (const screen of SCREENS) {
    const place = `${name} at ${screen.width}${screen.isLarge ? " in large type" : ""}`;
    const look = () =>
      expect.soft
        .poll(() => page.evaluate(findFlaws), { message: place, timeout: 5000 })
        .toEqual([]);
    await page.setViewportSize(screen);
    if (screen.isLarge) await page.keyboard.press("l");
    await page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
    await expect(page.locator("html.large")).toHaveCount(screen.isLarge ? 1 : 0);
    const panels = await page.locator(".tabs:visible button").all();
    for (const panel of panels) {
      await panel.dispatchEvent("click");
      await look();
    }
    if (panels.length === 0) await look();
    await inspect(place);
    if (screen.isLarge) await page.keyboard.press("l");
  }
}

const settle = (page) =>
  expect(page.locator(".loading, .verdict[data-state=checking]")).toHaveCount(0, {
    timeout: 60_000,
  });

for (const file of readdirSync("www/examples")) {
  const name = file.replace(/\.\w+$/, "");
  test(`the example ${name} fits, and opens on its first changed instruction`, async ({ page }) => {
    await open(page, `./?first=${name}`);
    await expect(page.getByRole("checkbox", { name: "Plain form" })).toBeChecked();
    await settle(page);
    const changed = page.locator(".line:is(.added, .removed, .changed, .moved)");
    const instruction = changed.filter({
      hasText: /(%|\w\.)\d+ =|@\w|if |loop|break|return|call /,
    });
    await expectToFit(page, name, (place) =>
      expect.soft(instruction.first(), place).toBeInViewport({ ratio: 0.95, timeout: 5000 }),
    );
  });
}

for (const file of readdirSync("www/lessons")) {
  const name = file.replace(/^\d+-|\.md$/g, "");
  const steps = readFileSync(`www/lessons/${file}`, "utf8").split(/^## /m).slice(1);
  test(`each step of the lesson ${name} fits`, async ({ page }) => {
    test.slow();
    await page.goto(`./?lesson=${name}`);
    for (const [index, step] of steps.entries()) {
      await expect(page.locator("#step-title")).toHaveText(step.split("\n")[0]);
      await expect(page.locator(".line, .run-pair, .result canvas, .block").first()).toBeAttached();
      await settle(page);
      await expectToFit(page, `${name}, step ${index + 1},`, async (place) => {
        if (!/^state: /m.test(step)) return;
        await expect
          .soft(page.getByRole("region", { name: "Timeline" }), place)
          .toBeInViewport({ ratio: 1 });
      });
      await page.keyboard.press("]");
    }
  });
}
