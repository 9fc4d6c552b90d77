// Lays a comparison out in rows: side by side or in one column, with unchanged stretches folded.
// A result can have millions of lines, so rows are kept in runs, and made one by one only to be drawn.

import type { Listings } from "../state/listings";
import type { Side } from "../state/selection";
import type { Comparison } from "../wasm/nirlab";

/** Lines count from 0, and `NONE` leaves that side of the row empty. */
export interface Row {
  before: number;
  after: number;
  fold?: Fold | undefined;
  caption?: Caption | undefined;
}

/** Unchanged rows for which one stands in. That one has their first lines. */
export interface Fold {
  rows: number;
  last: Record<Side, number>;
}

/** The reason for a group of lines. It has a row of its own, unless it can stand beside them. */
export interface Caption {
  text: string;
  /** The side that has room for it, and how many rows the group has. */
  beside?: { side: Side; rows: number };
}

/** Rows in which each side's lines count on from those of the first. Only the first has the caption. */
export interface Run extends Row {
  isChange: boolean;
  /** The position of its first row, and how many it has. */
  top: number;
  length: number;
}

export interface Arrangement {
  isUnified: boolean;
  hasCaptions: boolean;
}

export const NONE = -1;
const CONTEXT = 3;
const SHORTEST_FOLD = 4;

const countOn = (line: number, by: number) => (line === NONE ? NONE : line + by);

export const hasLine = ({ before, after }: Row): boolean => before !== NONE || after !== NONE;

export class Rows {
  length = 0;
  readonly runs: Run[] = [];

  static of({ aligned }: Comparison, sides: Listings, { isUnified, hasCaptions }: Arrangement) {
    const { before, after } = sides;
    const rows = new Rows();
    let [old, next] = [0, 0];
    const captionAt = (side: Side, line: number) =>
      hasCaptions ? sides[side].captions.get(line) : undefined;
    const addAbove = (text: string | undefined) => {
      if (text) rows.#add({ before: NONE, after: NONE, caption: { text } }, 1, true);
    };

    /** Adds the lines of both sides up to the given ones, and a side that ends first is left empty. */
    const lay = (oldEnd: number, nextEnd: number, kind: "same" | "paired" | "apart") => {
      let group: Caption["beside"];
      for (;;) {
        [old, next] = [before.firstShown(old, oldEnd), after.firstShown(next, nextEnd)];
        const [hasOld, hasNext] = [old < oldEnd, next < nextEnd];
        if (!hasOld && !hasNext) return;
        let length = Math.min(
          hasOld ? oldEnd - old : Infinity,
          hasNext ? nextEnd - next : Infinity,
        );
        const stopsAtCaptions = hasCaptions && kind !== "same";
        if (hasOld) length = before.runLength(old, length, stopsAtCaptions);
        if (hasNext) length = after.runLength(next, length, stopsAtCaptions);

        const oldText = hasOld ? captionAt("before", old) : undefined;
        const nextText = hasNext ? captionAt("after", next) : undefined;
        const hasRoom = kind === "apart" && !isUnified;
        const text = hasRoom ? (hasNext ? nextText : oldText) : undefined;
        if (!hasRoom || hasNext) addAbove(oldText);
        if (!hasRoom) addAbove(nextText);
        if (text) group = { side: hasNext ? "before" : "after", rows: 0 };
        if (group) group.rows += length;

        const caption = text ? { text, beside: group } : undefined;
        const row = { before: hasOld ? old : NONE, after: hasNext ? next : NONE, caption };
        rows.#add(row, length, kind !== "same");
        [old, next] = [old + (hasOld ? length : 0), next + (hasNext ? length : 0)];
      }
    };

    for (const [oldStart, nextStart, length] of aligned) {
      if (isUnified) lay(oldStart, next, "apart");
      lay(oldStart, nextStart, "apart");
      const [mark, nextEnd] = [after.marks[nextStart], nextStart + length];
      // In one column, a changed line shows twice: as it was, and right below as it is.
      while (isUnified && mark === "~" && next < nextEnd) {
        addAbove(captionAt("after", next));
        rows.#add({ before: old++, after: NONE }, 1, true);
        rows.#add({ before: NONE, after: next++ }, 1, true);
      }
      lay(oldStart + length, nextEnd, mark === " " ? "same" : "paired");
    }
    return rows;
  }

  /** Folds each long stretch without a change, unless it is to stay open. */
  folded(staysOpen: (first: Row, fold: Fold) => boolean): Rows {
    const rows = new Rows();
    let calm: Run[] = [];
    const settle = () => {
      const start = calm[0]?.top ?? 0;
      const end = calm.reduce((sum, run) => sum + run.length, start);
      const from = start === 0 ? start : start + CONTEXT;
      const to = end === this.length ? end : end - CONTEXT;
      const [first, last] = [rowsIn(calm, from, from + 1)[0], rowsIn(calm, to - 1, to)[0]];
      const fold = last && { rows: to - from, last };
      const isLong = to - from >= SHORTEST_FOLD && end - start < this.length;
      if (isLong && first && fold && !staysOpen(first, fold)) {
        for (const row of rowsIn(calm, start, from)) rows.#add(row, 1, false);
        rows.#add({ ...first, fold }, 1, false);
        for (const row of rowsIn(calm, to, end)) rows.#add(row, 1, false);
      } else {
        for (const run of calm) rows.#add(run, run.length, false);
      }
      calm = [];
    };
    for (const run of this.runs) {
      if (!run.isChange) {
        calm.push(run);
        continue;
      }
      if (calm.length > 0) settle();
      rows.#add(run, run.length, true);
    }
    settle();
    return rows;
  }

  get hasChanges(): boolean {
    return this.runs.some((run) => run.isChange);
  }

  at(index: number): Row | undefined {
    return this.slice(index, index + 1)[0];
  }

  slice(first: number, end: number): Row[] {
    return rowsIn(this.runs, first, end);
  }

  /** The row that shows a line or, if it has none, the next line of its side. */
  indexOf(side: Side, line: number): number {
    const reaches = (run: Run) =>
      run[side] !== NONE && line <= (run.fold?.last[side] ?? run[side] + run.length - 1);
    const run = line === NONE ? undefined : this.runs.find(reaches);
    return run ? run.top + (run.fold ? 0 : Math.max(0, line - run[side])) : NONE;
  }

  /** The first line of the next stretch of changes, after or before the row `from`. It wraps around. */
  nextChange(from: number, direction: 1 | -1): number {
    const starts = this.runs
      .filter(hasLine)
      .filter((run, index, runs) => run.isChange && !runs[index - 1]?.isChange)
      .map((run) => run.top);
    const found =
      direction > 0 ? starts.find((at) => at > from) : starts.findLast((at) => at < from);
    return found ?? starts.at(direction > 0 ? 0 : -1) ?? NONE;
  }

  #add({ before, after, fold, caption }: Row, length: number, isChange: boolean): void {
    this.runs.push({ before, after, fold, caption, isChange, top: this.length, length });
    this.length += length;
  }
}

function rowsIn(runs: Run[], first: number, end: number): Row[] {
  const touched = runs.filter(({ top, length }) => top < end && top + length > first);
  return touched.flatMap(({ before, after, fold, caption, top, length }) => {
    const [from, to] = [Math.max(first - top, 0), Math.min(end - top, length)];
    return Array.from({ length: to - from }, (_, index) => ({
      before: countOn(before, from + index),
      after: countOn(after, from + index),
      fold,
      caption: from + index === 0 ? caption : undefined,
    }));
  });
}
