// Lays a comparison out in rows: side by side or in one column, with unchanged stretches folded.
// A result can have millions of lines, so rows are kept in runs, and made one by one only to be drawn.

import type { Side } from "../state/selection";
import type { Comparison } from "../wasm/nirlab";

/** Lines count from 0, and `NONE` leaves that side of the row empty. */
export interface Row {
  before: number;
  after: number;
  /** The number of rows that this one stands in for. */
  folded: number;
}

/** Rows in which each side's lines count on from those of the first. */
interface Run extends Row {
  isChange: boolean;
  /** The position of its first row, and how many it has. */
  top: number;
  length: number;
}

export const NONE = -1;
const CONTEXT = 3;
const SHORTEST_FOLD = 4;

const countOn = (line: number, by: number) => (line === NONE ? NONE : line + by);

export class Rows {
  length = 0;
  readonly #runs: Run[] = [];

  static of({ after, aligned }: Comparison, isUnified: boolean): Rows {
    const rows = new Rows();
    let [old, next] = [0, 0];
    const add = (hasOld: boolean, hasNext: boolean, length: number, isChange = true) => {
      rows.#add(hasOld ? old : NONE, hasNext ? next : NONE, length, isChange);
      old += hasOld ? length : 0;
      next += hasNext ? length : 0;
    };
    /** Adds the lines that have no partner beside them, up to the given ones. */
    const catchUp = (oldEnd: number, nextEnd: number) => {
      if (!isUnified) add(true, true, Math.min(oldEnd - old, nextEnd - next));
      add(true, false, oldEnd - old);
      add(false, true, nextEnd - next);
    };
    for (const [oldStart, nextStart, length] of aligned) {
      catchUp(oldStart, nextStart);
      const mark = after.marks[nextStart];
      // In one column, a changed line shows twice: as it was, and right below as it is.
      if (isUnified && mark === "~") catchUp(oldStart + length, nextStart + length);
      else add(true, true, length, mark !== " ");
    }
    return rows;
  }

  /** `opened` has the first line of each stretch that is to stay open. */
  folded(opened: ReadonlySet<number>): Rows {
    const rows = new Rows();
    for (const { before, after, isChange, top, length } of this.#runs) {
      const from = top === 0 ? 0 : CONTEXT;
      const to = top + length === this.length ? length : length - CONTEXT;
      const isShort = to - from < SHORTEST_FOLD;
      if (isChange || isShort || length === this.length || opened.has(after + from)) {
        rows.#add(before, after, length, isChange);
      } else {
        rows.#add(before, after, from, false);
        rows.#add(before + from, after + from, 1, false, to - from);
        rows.#add(before + to, after + to, length - to, false);
      }
    }
    return rows;
  }

  get hasChanges(): boolean {
    return this.#runs.some((run) => run.isChange);
  }

  get folds(): Row[] {
    return this.#runs.filter((run) => run.folded > 0);
  }

  at(index: number): Row | undefined {
    return this.slice(index, index + 1)[0];
  }

  slice(first: number, end: number): Row[] {
    const runs = this.#runs.filter(({ top, length }) => top < end && top + length > first);
    return runs.flatMap(({ before, after, folded, top, length }) => {
      const [from, to] = [Math.max(first - top, 0), Math.min(end - top, length)];
      return Array.from({ length: to - from }, (_, index) => ({
        before: countOn(before, from + index),
        after: countOn(after, from + index),
        folded,
      }));
    });
  }

  /** The row that shows a line. */
  indexOf(side: Side, line: number): number {
    const holds = (run: Run) =>
      run[side] !== NONE && run[side] <= line && line < run[side] + run.length;
    const run = this.#runs.find(holds);
    return run ? run.top + line - run[side] : NONE;
  }

  /** The row at which the next stretch of changes starts, after or before `from`. It wraps around. */
  nextChange(from: number, direction: 1 | -1): number {
    const starts = this.#runs
      .filter((run, index) => run.isChange && !this.#runs[index - 1]?.isChange)
      .map((run) => run.top);
    const found =
      direction > 0 ? starts.find((at) => at > from) : starts.findLast((at) => at < from);
    return found ?? starts.at(direction > 0 ? 0 : -1) ?? NONE;
  }

  #add(before: number, after: number, length: number, isChange: boolean, folded = 0): void {
    if (length <= 0) return;
    this.#runs.push({ before, after, folded, isChange, top: this.length, length });
    this.length += length;
  }
}
