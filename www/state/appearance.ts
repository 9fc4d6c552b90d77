import { effect, signal } from "@preact/signals";
import { recall, remember } from "./storage";

function mediaSignal(query: string) {
  const media = matchMedia(query);
  const matches = signal(media.matches);
  media.addEventListener("change", () => {
    matches.value = media.matches;
  });
  return matches;
}

/** As in styles/layout.css. */
export const isNarrow = mediaSignal("(max-width: 760px)");

export type Panel = "input" | "passes" | "result";

/** The one panel that a narrow screen shows. */
export const panel = signal<Panel>("result");

/** It follows the system until someone chooses. */
export const isDark = mediaSignal("(prefers-color-scheme: dark)");
isDark.value = recall<boolean>("localStorage", "dark") ?? isDark.value;

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

export function toggleTheme(): void {
  isDark.value = !isDark.value;
  remember("localStorage", "dark", isDark.value);
}
