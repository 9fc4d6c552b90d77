// The selected lines of the result, and what the engine says about them.

import { computed, effect, signal } from "@preact/signals";
import { ask } from "../engine/client";
import type { Comparison, Explanation } from "../wasm/nirlab";
import { answered, comparison } from "./results";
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
export const explanation = signal<Explanation>();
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

// A selection means a line of one result, so it goes when another result comes.
let previous: Comparison | undefined;
effect(() => {
  const current = comparison.value;
  const isSame = (side: Side) => current?.[side].text === previous?.[side].text;
  if (!isSame("before") || !isSame("after")) selection.value = undefined;
  previous = current;
});

// Work from a link names lines of its result. They are selected once that is there.
effect(() => {
  const lines = answered.value?.work.lines;
  if (!lines || lines !== work.peek().lines) return;
  work.value = { ...work.peek(), lines: undefined };
  selectLines({ ...lines, side: lines.isAfter ? "after" : "before" });
});

effect(() => {
  const selected = selection.value;
  if (!selected) {
    explanation.value = undefined;
    return;
  }
  void ask((api) => api.explain(selected.side === "after", selected.line)).then((answer) => {
    if (selection.value === selected) explanation.value = answer;
  });
});
