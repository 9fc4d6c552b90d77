// A teacher's drafts. Each key is stored at once, and no tab writes over what another has written.

import { batch, signal } from "@preact/signals";
import { workbench } from "../engine/workers";
import { newId } from "../state/piece";
import { change, onChangedElsewhere, recordNames, recordOf } from "../state/records";
import { askToPersist } from "../state/storage";
import { notify } from "../ui/notices";
import starter from "./starter.md?raw";

export interface Draft {
  id: string;
  markdown: string;
  /** Of its last change. It is 0 for the starter, which is not stored until it changes. */
  time: number;
}

const PREFIX = "draft.";
/** A draft of format 1 names no format. Its passes are as published unless it says otherwise. */
const FORMAT = 2;

const fresh = (): Draft => ({ id: newId(), markdown: starter, time: 0 });

/** A draft that has been removed has no text. */
type Stored = { format: number; markdown: string | null; time: number };

const storedIds = () =>
  recordNames().flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));

/** For the text of each draft of format 1, one that means the same today. */
const migrated = new Map<string, string>();

function load(id: string): Draft | undefined {
  const { format, markdown, time = 0 } = recordOf<Stored>(PREFIX + id);
  if (typeof markdown !== "string") return undefined;
  return { id, markdown: format ? markdown : (migrated.get(markdown) ?? markdown), time };
}

/** The newest first. */
export function listDrafts(): Draft[] {
  const drafts = storedIds().flatMap((id) => load(id) ?? []);
  return drafts.sort((a, b) => b.time - a.time);
}

export const titleOf = (markdown: string): string =>
  markdown.match(/^# +(\S.*)/m)?.[1]?.trim() ?? "Untitled";

export const draft = signal(fresh());
/** The draft as it came on view. An edit does not change this, so the editor can follow it. */
export const opened = signal(draft.value);

/** What this tab last read or wrote under the draft's id. */
let known: string | undefined;

/** The address names the draft, so that each tab finds its own after a reload. */
function setDraft(next: Draft): void {
  const address = `?lesson&write=${next.id}`;
  if (location.search !== address) history.replaceState(history.state, "", address);
  draft.value = next;
}

const isTakenOver = () => load(draft.value.id)?.markdown !== known;

function save(next: Draft): void {
  const isCopy = isTakenOver();
  if (isCopy) notify("Another tab changed this draft, so this one goes on with a copy.");
  setDraft(isCopy ? { ...next, id: newId() } : next);
  const { id, markdown, time } = draft.value;
  change(PREFIX + id, { format: FORMAT, markdown, time });
  known = markdown;
}

export function write(markdown: string): void {
  askToPersist();
  save({ ...draft.value, markdown, time: Date.now() });
}

export function openDraft(next: Draft = fresh()): void {
  known = load(next.id)?.markdown;
  batch(() => {
    setDraft(next);
    opened.value = next;
  });
}

/** Makes a draft of a text, unless one has that text already. The draft on view stays in the list. */
export function openText(text: string): void {
  const markdown = text.replace(/\r\n?/g, "\n");
  const same = listDrafts().find((stored) => stored.markdown === markdown);
  openDraft(same ?? { ...fresh(), markdown });
  write(markdown);
}

export function removeDraft(removed: Draft): void {
  if (removed.id === draft.value.id) openDraft(listDrafts().find(({ id }) => id !== removed.id));
  change(PREFIX + removed.id, { markdown: null });
  const action = { label: "Undo", run: () => openText(removed.markdown) };
  notify(`Removed “${titleOf(removed.markdown)}” from this browser.`, { action });
}

/** Must be done before a draft is opened. A draft stays stored as it was until it is edited. */
export async function migrateDrafts(): Promise<void> {
  for (const id of storedIds()) {
    const { format, markdown } = recordOf<Stored>(PREFIX + id);
    if (format || typeof markdown !== "string") continue;
    const today = await workbench.ask((api) => api.keepAsPublished(markdown));
    if (today === undefined) throw new Error("the reader of lessons could not be loaded");
    migrated.set(markdown, today);
  }
}

/** Opens the draft that the address names, or else the newest. */
export function resumeDraft(): void {
  const id = new URLSearchParams(location.search).get("write");
  openDraft(id ? load(id) : listDrafts()[0]);
  onChangedElsewhere(() => isTakenOver() && save(draft.value));
}
