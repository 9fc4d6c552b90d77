// What the diff view draws, derived from the last good result, and moving about in it.

import { computed, effect, signal } from "@preact/signals";
import { isNarrow } from "../state/appearance";
import { answered, comparison, outline } from "../state/results";
import { type Side, selectedLines, selection } from "../state/selection";
import { work } from "../state/work";
import type { Pane } from "../wasm/nirlab";
import { fold, layOut, NONE, nextChange, type Row } from "./rows";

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

const allRows = computed(() => (comparison.value ? layOut(comparison.value, isUnified.value) : []));

export const rows = computed(() =>
  isUnfolded.value ? allRows.value : fold(allRows.value, openedFolds.value),
);

// A selection can come from a link or from the graph, and must not stay hidden in a fold.
effect(() => {
  const range = selectedLines.value;
  if (!range) return;
  const hiding = rows
    .peek()
    .filter(
      ({ folded, [range.side]: start }) =>
        folded && start <= range.last && start + folded > range.first,
    );
  if (hiding.length > 0) openFolds(hiding);
});

export const hasChanges = computed(() => allRows.value.some((row) => row.isChange));

export const selectedRow = computed(() => {
  const selected = selection.value;
  return selected ? rows.value.findIndex((row) => row[selected.side] === selected.line) : NONE;
});

/** Selects a row's line on the given side or, if it has none there, on the other. */
export function selectRow(index: number, preferred: Side): void {
  const row = rows.value[index];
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
  while (rows.value[at]?.[side] === NONE) at += step;
  selection.value = { side, anchor, line: rows.value[at]?.[side] ?? line };
}

export function jumpToChange(direction: 1 | -1): void {
  selectRow(nextChange(rows.value, selectedRow.value, direction), "after");
}

export function titles(): [string, string] {
  const { steps, view } = answered.value?.work ?? work.value;
  if (view.against !== undefined) {
    const title = (index: number) => outline.value?.shaders[index]?.label ?? `shader ${index + 1}`;
    return [`Before · ${title(view.against)}`, `After · ${title(view.shader)}`];
  }
  const step = steps[view.step ?? -1];
  const part = answered.value?.answer.steps[view.step ?? -1]?.parts[step?.part ?? -1];
  const pass = part ? `${part.pass} in ${step?.pass}` : step?.pass;
  return pass ? [`Before ${pass}`, `After ${pass}`] : ["Before", "After"];
}
