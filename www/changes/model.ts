// What the diff view draws, derived from the last good result, and moving about in it.

import { computed, effect, signal } from "@preact/signals";
import { NONE, type Row, Rows } from "../code/rows";
import { isNarrow } from "../state/appearance";
import { comparison } from "../state/results";
import { type Side, selectedLines, selection } from "../state/selection";
import { work } from "../state/work";

/** Whether two sides would be too narrow to read, as in an embed or in large type. */
export const isCramped = signal(isNarrow.value);
export const isUnified = computed(() => work.value.view.unified || isCramped.value);
export const isUnfolded = computed(() => work.value.view.unfolded);

const openedFolds = signal<ReadonlySet<number>>(new Set());
effect(() => {
  isUnfolded.value;
  openedFolds.value = new Set();
});

export function openFolds(folds: Row[]): void {
  openedFolds.value = new Set([...openedFolds.peek(), ...folds.map((row) => row.after)]);
}

const allRows = computed(() =>
  comparison.value ? Rows.of(comparison.value, isUnified.value) : new Rows(),
);
export const rows = computed(() =>
  isUnfolded.value ? allRows.value : allRows.value.folded(openedFolds.value),
);

// A selection can come from a link or from the graph, and must not stay hidden in a fold.
effect(() => {
  const range = selectedLines.value;
  if (!range) return;
  const hiding = rows
    .peek()
    .folds.filter(
      ({ folded, [range.side]: start }) => start <= range.last && start + folded > range.first,
    );
  if (hiding.length > 0) openFolds(hiding);
});

export const hasChanges = computed(() => allRows.value.hasChanges);

export const selectedRow = computed(() => {
  const selected = selection.value;
  return selected ? rows.value.indexOf(selected.side, selected.line) : NONE;
});

/** Selects a row's line on the given side or, if it has none there, on the other. */
export function selectRow(index: number, preferred: Side): void {
  const row = rows.value.at(index);
  if (!row) return;

  const other = preferred === "after" ? "before" : "after";
  const side = row[preferred] === NONE ? other : preferred;
  selection.value = { side, line: row[side] };
}

/** Stretches the selection to a row or, if that has no line on its side, to the next that has. */
export function extendToRow(index: number): void {
  if (!selection.value) return;
  const { side, line, anchor = line } = selection.value;
  const step = index < selectedRow.value ? -1 : 1;
  let at = index;
  while (rows.value.at(at)?.[side] === NONE) at += step;
  selection.value = { side, anchor, line: rows.value.at(at)?.[side] ?? line };
}

export function jumpToChange(direction: 1 | -1): void {
  selectRow(rows.value.nextChange(selectedRow.value, direction), "after");
}
