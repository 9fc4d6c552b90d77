// Small values that outlast the page. Storage may be full or switched off; the page works on.

import { isGuest } from "./embedding";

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

export function forget(area: Area, name: string): void {
  if (recall(area, name) !== undefined) window[area].removeItem(keyOf(name));
}

let hasAsked = false;

/** Asks the browser not to clear the storage when it is short of room. Firefox asks the visitor. */
export function askToPersist(): void {
  if (hasAsked || isGuest) return;
  hasAsked = true;
  navigator.storage?.persist?.().catch(() => {});
}

/** The names of the values in `localStorage` that start so. */
export function namesFrom(start: string): string[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(keyOf(start)));
    return keys.map((key) => key.slice(keyOf("").length));
  } catch {
    return [];
  }
}

/** Calls `listener` with each value that another tab stores. */
export function onStoredElsewhere(listener: (name: string, value: object | null) => void): void {
  addEventListener("storage", ({ key, newValue }) => {
    if (key?.startsWith(keyOf("")))
      listener(key.slice(keyOf("").length), JSON.parse(newValue ?? "null"));
  });
}
