// What the browser keeps between visits. Storage may be full or switched off; the page works on.

import { signal } from "@preact/signals";
import type { Work } from "../wasm/nirlab";
import { isGuest } from "./embedding";
import { EXAMPLES } from "./examples";

type Area = "localStorage" | "sessionStorage";

/** The format's version is in the key, so that a later one can be told apart and migrated. */
const keyOf = (name: string) => `nirlab.v1.${name}`;

export function recall<T>(area: Area, name: string): T | undefined {
  if (isGuest) return undefined;
  try {
    return JSON.parse(window[area].getItem(keyOf(name)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the value was stored. */
export function remember(area: Area, name: string, value: unknown): boolean {
  if (isGuest) return false;
  try {
    window[area].setItem(keyOf(name), JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function isWork(value: Work | undefined): value is Work {
  return typeof value?.input === "string" && Array.isArray(value.steps) && !!value.view;
}

export interface Shelved {
  work: Work;
  time: number;
  /** The history entry that it is from. A later state of the same entry replaces it. */
  entry?: string;
}

const SHELF_LENGTH = 8;

const readShelf = () =>
  [recall<Shelved[]>("localStorage", "earlier") ?? []].flat().filter((item) => isWork(item?.work));

/** Work that something else has replaced, latest first. It outlives the tab's history. */
export const shelf = signal(readShelf());

addEventListener("storage", ({ key }) => {
  if (key === keyOf("earlier")) shelf.value = readShelf();
});

/** Whether losing it would lose anything that cannot be opened again. */
export function isOwn({ input }: Work): boolean {
  return input.trim() !== "" && !EXAMPLES.some((example) => example.text === input);
}

export function shelve(work: Work, entry: string | undefined): void {
  if (!isOwn(work)) return;
  const isOther = (item: Shelved) =>
    item.work.input !== work.input && (!entry || item.entry !== entry);
  const withWork = (items: Shelved[]) =>
    [{ work, time: Date.now(), entry }, ...items.filter(isOther)].slice(0, SHELF_LENGTH);
  const items = withWork(readShelf());
  shelf.value = remember("localStorage", "earlier", items) ? items : withWork(shelf.value);
}

/** Stores the work that the next visit starts with. What another tab had there is shelved. */
export function rememberWork(work: Work, entry: string): boolean {
  const owner = recall<string>("localStorage", "owner");
  const displaced = owner === entry ? undefined : recall<Work>("localStorage", "work");
  if (!remember("localStorage", "work", work)) return false;
  remember("localStorage", "owner", entry);
  if (isWork(displaced) && displaced.input !== work.input) shelve(displaced, owner);
  return true;
}
