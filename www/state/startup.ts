import { effect, signal } from "@preact/signals";
import { FIRST_EXAMPLE } from "../engine/sources";
import { catalog, engineReady } from "../engine/workers";
import type { Work } from "../wasm/nirlab";
import { panel } from "./appearance";
import { firstExample, isCourse, isGuest } from "./embedding";
import { findExample } from "./examples";
import { begin, keepSaving, resume, resumeEntry } from "./history";
import { openAddress } from "./open";
import { moveReleasedWork } from "./released";
import { followWork } from "./results";
import { list, load, tidy } from "./shelf";
import { DEFAULT_VIEW, work } from "./work";

/** The work that the page started with. */
export const firstWork = signal<Work>();

const hasLink = () => location.hash.length > 1;

/** The work comes from the first of these: this tab, a link, the last visit, the first example. */
export async function start(): Promise<void> {
  const loading = engineReady();
  // The course brings work of its own, and keeps it elsewhere.
  if (isCourse) return;
  await tidy().catch(() => {});
  await moveReleasedWork();
  let isLinkUnread = false;
  if (!(await resumeEntry())) {
    const [last] = await list();
    const piece = last && (await load(last.id));
    const chosen = firstExample && !piece ? await findExample(firstExample) : undefined;
    const example = { input: chosen?.text ?? FIRST_EXAMPLE, steps: [], view: DEFAULT_VIEW };
    if (piece) resume(piece);
    else
      begin(
        { kind: "copy", source: example.input.split("\n")[1]?.slice(3) ?? "", work: example },
        "new",
      );
    // A phone shows one panel, and that of the first example has its picture and the ways to start.
    if (!piece && !chosen && !hasLink() && !isGuest) panel.value = "input";
    if (hasLink()) await loading.then(() => openAddress(piece ? "shelf" : "none"));
    isLinkUnread = hasLink() && !catalog.value;
  }
  effect(() => {
    const steps = catalog.value?.steps;
    if (steps && work.value.steps.length === 0) work.value = { ...work.value, steps };
  });
  followWork();
  firstWork.value = work.value;
  keepSaving(isLinkUnread);
  addEventListener("popstate", async () => {
    if (!(await resumeEntry()) && hasLink()) void openAddress("history");
  });
}
