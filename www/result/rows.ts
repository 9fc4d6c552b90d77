// Lays a comparison out in rows: side by side or in one column, with unchanged stretches folded.

import type { Comparison } from "../wasm/nirlab";

/** Lines count from 0, and `NONE` leaves that side of the row empty. */
export interface Row {
  before: number;
  after: number;
  isChange: boolean;
  /** The number of rows that this one stands in for. */
  folded?: number;
}

export const NONE = -1;

const CONTEXT = 3;
const SHORTEST_FOLD = 4;

export function layOut({ before, after, aligned }: Comparison, isUnified: boolean): Row[] {
  const rows: Row[] = [];
  const change = (before: number, after: number) => rows.push({ before, after, isChange: true });
  let [old, next] = [0, 0];

  /** Adds the lines that have no partner beside them, up to the given ones. */
  const catchUp = (oldEnd: number, nextEnd: number) => {
    while (old < oldEnd || next < nextEnd) {
      const hasOld = old < oldEnd;
      change(hasOld ? old++ : NONE, next < nextEnd && !(isUnified && hasOld) ? next++ : NONE);
    }
  };

  for (const [oldStart, nextStart, length] of aligned) {
    for (let offset = 0; offset < length; offset++) {
      const mark = after.marks[nextStart + offset];
      // In one column, a changed line shows twice, with the lines that went and came around it.
      if (isUnified && mark === "~") continue;
      catchUp(oldStart + offset, nextStart + offset);
      rows.push({ before: old++, after: next++, isChange: mark !== " " });
    }
  }
  catchUp(before.marks.length, after.marks.length);
  return rows;
}

/** `opened` has the first line of each stretch that is to stay open. */
export function fold(rows: Row[], opened: ReadonlySet<number>): Row[] {
  const shown: Row[] = [];
  for (let start = 0; start < rows.length; ) {
    let end = start;
    while (rows[end]?.isChange === false) end++;
    const from = start === 0 ? 0 : start + CONTEXT;
    const to = end === rows.length ? end : end - CONTEXT;
    const first = rows[from];
    const folds =
      first && to - from >= SHORTEST_FOLD && end - start < rows.length && !opened.has(first.after);
    for (let index = start; index <= end; index++) {
      const row = rows[index];
      if (folds && index === from) {
        shown.push({ ...first, folded: to - from });
        index = to - 1;
      } else if (row) {
        shown.push(row);
      }
    }
    start = end + 1;
  }
  return shown;
}

/** The row at which the next run of changes starts, after or before `from`. It wraps around. */
export function nextChange(rows: Row[], from: number, direction: 1 | -1): number {
  const starts = rows.flatMap((row, index) =>
    row.isChange && !rows[index - 1]?.isChange ? index : [],
  );
  const found = direction > 0 ? starts.find((at) => at > from) : starts.findLast((at) => at < from);
  return found ?? starts.at(direction > 0 ? 0 : -1) ?? NONE;
}
