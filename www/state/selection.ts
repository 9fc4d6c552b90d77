// The selected lines of the result, and what the engine says about them.

import { computed, effect, signal } from "@preact/signals";
import { computedLater } from "../engine/jobs";
import { engine } from "../engine/workers";
import type { Comparison, Work } from "../wasm/nirlab";
import { answered, comparison, lastGood, wantedLines } from "./results";
import { work } from "./work";

export type Side = "before" | "after";
export const SIDES: Side[] = ["before", "after"];

export interface Selection {
  side: Side;
  /** The line that was chosen last, counting from 0. */
  line: number;
  /** The other end, if a range is selected. */
  anchor?: number;
}

/** Lines of one side, counting from 0, with both ends included. */
export interface LineRange {
  side: Side;
  first: number;
  last: number;
}

export const selection = signal<Selection>();
/** The lines that a lesson is talking about. */
export const litLines = signal<Record<Side, ReadonlySet<number>>>();

export const selectedLines = computed<LineRange | undefined>(() => {
  if (!selection.value) return undefined;
  const { side, line, anchor = line } = selection.value;
  return { side, first: Math.min(line, anchor), last: Math.max(line, anchor) };
});

export function selectLines({ side, first, last }: LineRange): void {
  selection.value = { side, line: first, anchor: last };
}

export function isSelected(side: Side, line: number): boolean {
  const range = selectedLines.value;
  return range?.side === side && range.first <= line && line <= range.last;
}

// As text, the same lines are the same value, whether they are selected or still wanted.
const sharedLines = computed(() => {
  const range = selectedLines.value;
  const lines = wantedLines.value ?? (range && { ...range, isAfter: range.side === "after" });
  return JSON.stringify(lines ?? null, ["isAfter", "first", "last"]);
});

/** The work with the lines that are selected, as it is stored and shared. */
export const sharedWork = computed<Work>(() => ({
  ...work.value,
  lines: JSON.parse(sharedLines.value) ?? undefined,
}));

// A selection means a line of one result, so it goes when another result comes.
let previous: Comparison | undefined;
effect(() => {
  const [current, asked] = [comparison.value, answered.value?.work];
  const isSame = (side: Side) => current?.[side].text === previous?.[side].text;
  if (!isSame("before") || !isSame("after")) selection.value = undefined;
  previous = current;

  const lines = wantedLines.peek();
  if (!lines || asked?.input !== work.peek().input || asked.steps !== work.peek().steps) return;
  wantedLines.value = undefined;
  if (asked === lastGood.peek()?.work) {
    selectLines({ ...lines, side: lines.isAfter ? "after" : "before" });
  }
});

export const explanation = computedLater(async (job) => {
  // The same result can come from another text, so its lines are explained again.
  const selected = comparison.value && selection.value;
  return (
    selected && job.ask(engine, (api) => api.explain(selected.side === "after", selected.line))
  );
});
