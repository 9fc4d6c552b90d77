// What the diff view draws, derived from the last good result, and moving about in it.

import { computed, effect, signal } from "@preact/signals";
import { type Fold, hasLine, NONE, type Row, Rows } from "../code/rows";
import { isNarrow } from "../state/appearance";
import { listings } from "../state/listings";
import { pinned } from "../state/pin";
import { comparison } from "../state/results";
import { litLines, SIDES, type Side, selectedLines, selection } from "../state/selection";
import { linesOfCursor } from "../state/source";
import { work } from "../state/work";

/** Whether two sides would be too narrow to read, as in an embed or in large type. */
export const isCramped = signal(isNarrow.value);
export const isUnified = computed(() => work.value.view.unified || isCramped.value);
export const isUnfolded = computed(() => work.value.view.unfolded);

/** The lines that the source's cursor, a pin or a lesson points at. */
export const lit = computed(() => {
  const ofPin = pinned.value?.about === comparison.value ? pinned.value?.lines : undefined;
  return linesOfCursor.value ?? ofPin ?? litLines.value;
});

/** The first line of each, on the later side. */
const openedFolds = signal<ReadonlySet<number>>(new Set());
effect(() => {
  isUnfolded.value;
  openedFolds.value = new Set();
});

export function openFolds(folds: Row[]): void {
  openedFolds.value = new Set([...openedFolds.peek(), ...folds.map((row) => row.after)]);
}

const allRows = computed(() => {
  const arrangement = { isUnified: isUnified.value, hasCaptions: true };
  return comparison.value ? Rows.of(comparison.value, listings.value, arrangement) : new Rows();
});

/** Those that are lit and not folded away by the plain form. */
export const litOnView = (side: Side): number[] =>
  [...(lit.value?.[side] ?? [])].filter((line) => listings.value[side].isShown(line));

export const rows = computed(() => {
  if (isUnfolded.value) return allRows.value;
  const lines = { before: litOnView("before"), after: litOnView("after") };
  const hidesLight = (first: Row, { last }: Fold) =>
    SIDES.some((side) => lines[side].some((line) => first[side] <= line && line <= last[side]));
  return allRows.value.folded(
    (first, fold) => openedFolds.value.has(first.after) || hidesLight(first, fold),
  );
});

// A selection can come from a link or from the graph, and must not stay hidden in a fold.
effect(() => {
  const range = selectedLines.value;
  if (!range || isUnfolded.peek()) return;
  const { side, first, last } = range;
  const hiding = allRows
    .peek()
    .folded((row) => openedFolds.peek().has(row.after))
    .runs.filter((run) => run.fold && run[side] <= last && run.fold.last[side] >= first);
  if (hiding.length > 0) openFolds(hiding);
});

export const hasChanges = computed(() => allRows.value.hasChanges);

export const selectedRow = computed(() => {
  const selected = selection.value;
  return selected ? rows.value.indexOf(selected.side, selected.line) : NONE;
});

/** The row of the first changed instruction or, if only declarations differ, of the first of those. */
export const openingRow = computed(() => {
  const found = SIDES.map((side) =>
    rows.value.indexOf(side, comparison.value?.[side].firstChange ?? NONE),
  ).filter((row) => row !== NONE);
  return found.length > 0 ? Math.min(...found) : rows.value.nextChange(NONE, 1);
});

/** The row at `index` or, if it does not pass the test, the next one beyond it that does. */
function rowFrom(index: number, isFit: (row: Row) => boolean): Row | undefined {
  const step = index < selectedRow.value ? -1 : 1;
  for (let at = index; ; at += step) {
    const row = rows.value.at(at);
    if (!row || isFit(row)) return row;
  }
}

/** Selects a row's line on the given side or, if it has none there, on the other. */
export function selectRow(index: number, preferred: Side): void {
  const row = rowFrom(index, hasLine);
  if (!row) return;

  const other = preferred === "after" ? "before" : "after";
  const side = row[preferred] === NONE ? other : preferred;
  selection.value = { side, line: row[side] };
}

/** Stretches the selection to a row or, if that has no line on its side, to the next that has. */
export function extendToRow(index: number): void {
  if (!selection.value) return;
  const { side, line, anchor = line } = selection.value;
  const row = rowFrom(index, (row) => row[side] !== NONE);
  selection.value = { side, anchor, line: row?.[side] ?? line };
}

export function jumpToChange(direction: 1 | -1): void {
  const row = rows.value.nextChange(selectedRow.value, direction);
  if (row !== NONE) selectRow(row, "after");
}
