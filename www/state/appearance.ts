import { computed, effect, type Signal, signal } from "@preact/signals";
import { embedHas, isCourse, isEmbedded } from "./embedding";
import { recall, remember } from "./storage";

function mediaSignal(query: string) {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

/** As in app/layout.css. */
export const isNarrow = mediaSignal("(max-width: 760px)");

export type Panel = "lesson" | "input" | "passes" | "result";

/** The one panel that a narrow screen shows. */
export const panel = signal<Panel>("result");

/** A setting that the next visit starts with, once someone has changed it. */
function setting<T>(name: string, initial: T): Signal<T> {
  const value = signal(recall<T>("localStorage", name) ?? initial);
  let saved = value.peek();
  value.subscribe((current) => {
    if (current !== saved) remember("localStorage", name, current);
    saved = current;
  });
  return value;
}

export function toggle(flag: Signal<boolean>): void {
  flag.value = !flag.value;
}

/** On a wide screen, the result can have the room of the other two panels. */
export const showsInput = signal(!isEmbedded || embedHas("input"));
export const showsPasses = signal(true);
export const showsVerdict = signal(true);
/** The input's part of the height, in percent. */
export const inputShare = signal(27);

export function showInput(): void {
  panel.value = "input";
  showsInput.value = true;
}

/** For a projector. */
export const isLarge = setting("large", embedHas("large"));
/** The diff has the whole screen, in large type. */
export const isPresenting = signal(false);
/** Whether long lines in Mesa's form go on in the next row. A lesson and a phone have little room. */
export const wrapsLines = setting(isCourse ? "wrapInCourse" : "wrap", isCourse || isNarrow.value);
/** Speech input can set off shortcuts of one key, so they can be switched off. */
export const hasLetterKeys = setting("letterKeys", true);

const prefersDark = mediaSignal("(prefers-color-scheme: dark)");
const choseDark = setting("dark", embedHas("dark") || (embedHas("light") ? false : undefined));

/** It follows the system until someone chooses. */
export const isDark = computed(() => choseDark.value ?? prefersDark.value);

export function toggleTheme(): void {
  choseDark.value = !isDark.value;
}

effect(() => {
  const root = document.documentElement;
  root.dataset.theme = isDark.value ? "dark" : "light";
  root.classList.toggle("large", isLarge.value || isPresenting.value);
  root.classList.toggle("presenting", isPresenting.value);
  root.classList.toggle("embedded", isEmbedded);
});
