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
  let isLinkUnread = false;
  if (!(await resumeEntry())) {
    const [last] = await list();
    const piece = last && (await load(last.id));
    if (piece) resume(piece);
    else await beginWithExample();
    if (hasLink()) await openAddress(piece ? "shelf" : "none");
    isLinkUnread = hasLink() && !!engineFailure.value;
  }
  effect(() => {
    if (work.value.steps.length === 0) work.value = { ...work.value, steps: catalog.steps };
  });
  followWork();
  firstWork = work.value;
  keepSaving(isLinkUnread);
  addEventListener("popstate", async () => {
    if (!(await resumeEntry()) && hasLink()) void openAddress("history");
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
