import { catalog, firstVisit } from "virtual:prebuilt";
import { effect } from "@preact/signals";
import { engineFailure } from "../engine/workers";
import type { Work } from "../wasm/nirlab";
import { panel } from "./appearance";
import { firstExample, isGuest } from "./embedding";
import { findExample } from "./examples";
import { begin, keepSaving, resume, resumeEntry } from "./history";
import { openAddress } from "./open";
import { moveReleasedWork } from "./released";
import { followWork, showPrebuilt } from "./results";
import { list, load, tidy } from "./shelf";
import { DEFAULT_VIEW, work } from "./work";

/** The work that the page started with. It is there before the first answer. */
export let firstWork: Work | undefined;

const hasLink = () => location.hash.length > 1;

/** The work comes from the first of these: this tab, a link, the last visit, the first example. */
export async function start(): Promise<void> {
  await tidy().catch(() => {});
  await moveReleasedWork();
  let unreadLink: string | undefined;
  if (!(await resumeEntry())) {
    const [last] = await list();
    const piece = last && (await load(last.id));
    if (piece) resume(piece);
    else await beginWithExample();
    if (hasLink()) await openAddress(piece ? "shelf" : "none");
    if (hasLink() && engineFailure.value) unreadLink = location.href;
  }
  effect(() => {
    if (work.value.steps.length === 0) work.value = { ...work.value, steps: catalog.steps };
  });
  followWork();
  firstWork = work.value;
  keepSaving(unreadLink !== undefined);
  if (unreadLink) openWhenEngineAnswers(unreadLink);
  addEventListener("popstate", async () => {
    if (!(await resumeEntry()) && hasLink()) void openAddress("history");
  });
}

/** The link leaves the address bar at the first edit, and is then no longer wanted. */
function openWhenEngineAnswers(link: string): void {
  const stop = engineFailure.subscribe((failure) => {
    if (failure) return;
    queueMicrotask(() => {
      stop();
      if (location.href === link) void openAddress("shelf");
    });
  });
}

async function beginWithExample(): Promise<void> {
  const chosen = firstExample ? await findExample(firstExample) : undefined;
  const view = { ...DEFAULT_VIEW, form: "plain" } as const;
  const example = chosen ? { input: chosen.text, steps: [], view } : firstVisit.work;
  const source = example.input.split("\n")[1]?.slice(3) ?? "";
  begin({ kind: "copy", source, work: example }, chosen ? "new" : "restored");
  if (chosen || hasLink()) return;
  showPrebuilt();
  // A phone shows one panel, and that of the first example has its picture and the ways to start.
  if (!isGuest) panel.value = "input";
}
