import { effect, signal } from "@preact/signals";
import { catalog } from "../engine/client";
import type { Work } from "../wasm/nirlab";
import { isCourse } from "./embedding";
import { EXAMPLES } from "./examples";
import { keepSaving, resumeEntry, resumeLastVisit } from "./history";
import { closeLog } from "./log";
import { notice } from "./notices";
import { openAddress } from "./open";
import { followWork, setWork } from "./results";
import { DEFAULT_VIEW, setSteps, work } from "./work";

/** The work that the page started with. */
export const firstWork = signal<Work>();

const hasLink = () => location.hash.length > 1;

/** The work comes from the first of these: this tab, a link, the last visit, the first example. */
export async function start(): Promise<void> {
  // The course brings work of its own, and keeps it elsewhere.
  if (isCourse) return;
  let isLinkUnread = false;
  if (!resumeEntry()) {
    const isReturning = resumeLastVisit();
    if (!isReturning) {
      setWork({ input: EXAMPLES[0]?.text ?? "", steps: [], view: DEFAULT_VIEW }, "new");
    }
    if (hasLink()) await openAddress(isReturning ? "storage" : "none");
    isLinkUnread = hasLink() && !catalog.value;
  }
  effect(() => {
    if (catalog.value && work.value.steps.length === 0) setSteps(catalog.value.steps);
  });
  followWork();
  firstWork.value = work.value;
  // Saving would take a link out of the address bar that the engine never got to read.
  keepSaving(isLinkUnread ? work.value : undefined);
  addEventListener("popstate", () => {
    closeLog();
    notice.value = undefined;
    if (!resumeEntry() && hasLink()) void openAddress("history");
  });
}
