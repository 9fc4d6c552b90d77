import { computed, effect, signal } from "@preact/signals";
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

const prefersDark = mediaSignal("(prefers-color-scheme: dark)");
const choseDark = signal(recall<boolean>("localStorage", "dark"));

/** It follows the system until someone chooses. */
export const isDark = computed(() => choseDark.value ?? prefersDark.value);

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

export function toggleTheme(): void {
  choseDark.value = !isDark.value;
  remember("localStorage", "dark", isDark.value);
}
