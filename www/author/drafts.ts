// A teacher's drafts. Each key is stored at once, and no tab writes over what another has written.

import { batch, signal } from "@preact/signals";
import { workbench } from "../engine/workers";
import { newId } from "../state/piece";
import {
  askToPersist,
  forget,
  namesFrom,
  onStoredElsewhere,
  recall,
  remember,
} from "../state/storage";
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

type Stored = Partial<Draft> & { format?: number };

/** For the text of each draft of format 1, one that means the same today. */
const migrated = new Map<string, string>();

function load(id: string): Draft | undefined {
  const { format, markdown, time = 0 } = recall<Stored>("localStorage", PREFIX + id) ?? {};
  if (typeof markdown !== "string") return undefined;
  return { id, markdown: format ? markdown : (migrated.get(markdown) ?? markdown), time };
}

function store({ id, markdown, time }: Draft): boolean {
  return remember("localStorage", PREFIX + id, { format: FORMAT, markdown, time });
}

/** The newest first. */
export function listDrafts(): Draft[] {
  const drafts = namesFrom(PREFIX).flatMap((name) => load(name.slice(PREFIX.length)) ?? []);
  return drafts.sort((a, b) => b.time - a.time);
}

export const titleOf = (markdown: string): string =>
  markdown.match(/^# +(\S.*)/m)?.[1]?.trim() ?? "Untitled";

export const draft = signal(fresh());
/** The draft as it came on view. An edit does not change this, so the editor can follow it. */
export const opened = signal(draft.value);
/** Whether the storage has refused the draft as it is now. */
export const isUnsaved = signal(false);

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
  if (isCopy) {
    known = undefined;
    notify("Another tab changed this draft, so this one goes on with a copy.");
  }
  setDraft(isCopy ? { ...next, id: newId() } : next);
  isUnsaved.value = !store(draft.value);
  if (!isUnsaved.value) known = next.markdown;
}

export function write(markdown: string): void {
  askToPersist();
  save({ ...draft.value, markdown, time: Date.now() });
}

/** Tells whether it did. A draft that could not be stored is left only on purpose. */
export function openDraft(next: Draft = fresh()): boolean {
  if (isUnsaved.value && !confirm("This draft is stored nowhere. Leave it?")) return false;
  known = load(next.id)?.markdown;
  batch(() => {
    setDraft(next);
    opened.value = next;
    isUnsaved.value = false;
  });
  return true;
}

/** Makes a draft of a text, unless one has that text already. The draft on view stays in the list. */
export function openText(text: string): boolean {
  const markdown = text.replace(/\r\n?/g, "\n");
  const same = listDrafts().find((stored) => stored.markdown === markdown);
  const isOpen = openDraft(same ?? { ...fresh(), markdown });
  if (isOpen) write(markdown);
  return isOpen;
}

export function removeDraft(removed: Draft): void {
  if (removed.id === draft.value.id) {
    const next = listDrafts().find(({ id }) => id !== removed.id);
    if (!openDraft(next)) return;
  }
  forget("localStorage", PREFIX + removed.id);
  const action = { label: "Undo", run: () => openText(removed.markdown) };
  notify(`Removed “${titleOf(removed.markdown)}” from this browser.`, { action });
}

/** Must be done before a draft is opened. A draft stays stored as it was until it is edited. */
export async function migrateDrafts(): Promise<void> {
  for (const name of namesFrom(PREFIX)) {
    const { format, markdown } = recall<Stored>("localStorage", name) ?? {};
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
  onStoredElsewhere(() => isTakenOver() && save(draft.value));
  addEventListener("beforeunload", (event) => {
    if (isUnsaved.value) event.preventDefault();
  });
}
