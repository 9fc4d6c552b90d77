// What the diff view draws, derived from the last good result, and moving about in it.

import { computed, effect, signal } from "@preact/signals";
import { isNarrow } from "../state/appearance";
import { comparison } from "../state/results";
import { type Side, selection } from "../state/selection";
import { work } from "../state/work";
import type { Pane } from "../wasm/nirlab";
import { fold, layOut, NONE, nextChange } from "./rows";

export interface Listing {
  lines: string[];
  marks: string;
  highlights: Map<number, [number, number][]>;
  columns: number;
}

function listing(pane: Pane | undefined): Listing {
  const lines = pane?.text.split("\n") ?? [];
  const highlights: Listing["highlights"] = new Map();
  for (const [line, from, to] of pane?.highlights ?? []) {
    highlights.set(line, [...(highlights.get(line) ?? []), [from, to]]);
  }
  const columns = lines.reduce((widest, line) => Math.max(widest, line.length), 0);
  return { lines, marks: pane?.marks ?? "", highlights, columns };
}

export const listings = computed(() => ({
  before: listing(comparison.value?.before),
  after: listing(comparison.value?.after),
}));

export const isUnified = computed(() => work.value.view.unified || isNarrow.value);
export const isUnfolded = computed(() => work.value.view.unfolded);

const openedFolds = signal<ReadonlySet<number>>(new Set());
effect(() => {
  isUnfolded.value;
  openedFolds.value = new Set();
});

export function openFold(line: number): void {
  openedFolds.value = new Set([...openedFolds.value, line]);
}

const allRows = computed(() => (comparison.value ? layOut(comparison.value, isUnified.value) : []));

export const rows = computed(() =>
  isUnfolded.value ? allRows.value : fold(allRows.value, openedFolds.value),
);
export const hasChanges = computed(() => allRows.value.some((row) => row.isChange));

export const selectedRow = computed(() => {
  const selected = selection.value;
  return selected ? rows.value.findIndex((row) => row[selected.side] === selected.line) : NONE;
});

/** Selects a row's line on the given side or, if it has none there, on the other. */
export function selectRow(index: number, preferred: Side): void {
  const row = rows.value[index];
  if (!row) return;
  if (row.folded) openFold(row.after);
  const other = preferred === "after" ? "before" : "after";
  const side = row[preferred] === NONE ? other : preferred;
  selection.value = { side, line: row[side] };
}

export function jumpToChange(direction: 1 | -1): void {
  selectRow(nextChange(rows.value, selectedRow.value, direction), "after");
}
