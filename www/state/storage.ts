// What the browser keeps between visits. Storage may be full or switched off; the page works on.

import { signal } from "@preact/signals";
import type { Work } from "../wasm/nirlab";

type Area = "localStorage" | "sessionStorage";

/** The format's version is in the key, so that a later one can be told apart and migrated. */
const keyOf = (name: string) => `nirlab.v1.${name}`;

export function recall<T>(area: Area, name: string): T | undefined {
  try {
    return JSON.parse(window[area].getItem(keyOf(name)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Tells whether the value was stored. */
export function remember(area: Area, name: string, value: unknown): boolean {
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
}

const SHELF_LENGTH = 8;

const readShelf = () =>
  [recall<Shelved[]>("localStorage", "earlier") ?? []].flat().filter((item) => isWork(item?.work));

/** Work that something else has replaced, latest first. It outlives the tab's history. */
export const shelf = signal(readShelf());

export function shelve(work: Work): void {
  const others = readShelf().filter((item) => item.work.input !== work.input);
  const items = [{ work, time: Date.now() }, ...others].slice(0, SHELF_LENGTH);
  remember("localStorage", "earlier", items);
  shelf.value = items;
}
