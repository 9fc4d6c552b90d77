// Each piece of work has its own entry in the tab's history, so Back and reload both bring it back.

import { effect, signal } from "@preact/signals";
import type { Work } from "../wasm/nirlab";
import { isGuest } from "./embedding";
import { notify } from "./notices";
import { setWork } from "./results";
import { isOwn, isWork, recall, remember, rememberWork, shelve } from "./storage";
import { work } from "./work";

interface Entry {
  id: string;
  /** A long one is missing until the page is left. */
  work?: Work;
}

const SAVE_DELAY_MS = 300;
/** Storing blocks the page for 200 ms a megabyte, so a longer input waits until nobody is looking. */
const LONG_INPUT = 256 << 10;

const newId = () => `${Date.now()}.${Math.random()}`;
const addressWithoutLink = () => location.pathname + location.search;

/** Whether closing the tab would lose the work. */
export const isUnsaved = signal(false);

let id = newId();
let timer = 0;
let saved: Entry | undefined;
/** The work that the link in the address bar stands for. */
let linked: Work | undefined;
/** The latest work of this visit's entries, since saving lags behind typing. */
const latest = new Map<string, Work>();

/** Takes up the history entry that the tab is at, and tells whether that had any work. */
export function resumeEntry(): boolean {
  const entry: Entry | null = history.state;
  if (!entry) return false;
  const unloaded = recall<Entry>("sessionStorage", "entry");
  const states = [
    latest.get(entry.id),
    unloaded?.id === entry.id ? unloaded.work : undefined,
    entry.work,
  ];
  const resumed = states.find(isWork);
  if (!resumed) return false;
  if (saved?.work !== work.value) shelve(work.value, id);
  id = entry.id;
  setWork(resumed, "restored");
  linked = work.value;
  return true;
}

/** Takes up what any tab last worked on, and tells whether there was anything. */
export function resumeLastVisit(): boolean {
  const saved = recall<Work>("localStorage", "work");
  if (isWork(saved)) setWork(saved, "restored");
  return isWork(saved);
}

/** Saves after each change, and when the page is left, unless the work is still `untouched`. */
export function keepSaving(untouched: Work | undefined): void {
  const saveIfTouched = () => work.value !== untouched && save();
  effect(() => {
    latest.set(id, work.value);
    clearTimeout(timer);
    const isLong = work.value.input.length > LONG_INPUT;
    timer = window.setTimeout(isLong ? markEntry : saveIfTouched, SAVE_DELAY_MS);
  });
  addEventListener("pagehide", saveIfTouched);
  // A phone may end a hidden tab without any further event.
  document.addEventListener("visibilitychange", () => document.hidden && saveIfTouched());
  addEventListener("beforeunload", (event) => {
    saveIfTouched();
    if (isUnsaved.value) event.preventDefault();
  });
}

/** Gives the history entry its id, by which Back finds the work within this visit. */
function markEntry(): void {
  if (saved?.work !== work.value) writeEntry({ id });
}

function save(): void {
  if (saved?.id === id && saved.work === work.value && !isUnsaved.value) return;
  const entry = { id, work: work.value } satisfies Entry;
  if (!remember("sessionStorage", "entry", entry)) remember("sessionStorage", "entry", null);
  saved = entry;
  isUnsaved.value = !rememberWork(entry.work, id) && !isGuest && isOwn(entry.work);
  writeEntry(entry);
}

function writeEntry(entry: Entry): void {
  // An embed keeps its link in the address, so that loading it again starts afresh.
  if (isGuest) return;
  try {
    history.replaceState(entry, "", work.value === linked ? location.href : addressWithoutLink());
  } catch {
    notify("This input is too large to survive a reload. Keep a copy of it.", { isError: true });
  }
}

/** Puts a link to the current work in the address bar, until the work changes. */
export function showLink(link: string): void {
  if (isGuest) return;
  linked = work.value;
  history.replaceState({ id, work: linked } satisfies Entry, "", link);
}

/** Leaves the current work in its history entry, and moves on to a new one. */
export function pushEntry(): void {
  // Back belongs to the page around an embed.
  if (isGuest) return;
  save();
  history.pushState(null, "", addressWithoutLink());
  leaveEntry();
}

/** For when the browser has already moved on to a new entry. */
export function leaveEntry(): void {
  shelve(work.value, id);
  id = newId();
}
