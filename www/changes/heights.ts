// How tall the rows are. The font has one width, so that is known without drawing them.

import { MAX_COLUMNS } from "../code/Code";
import { NONE, type Rows } from "../code/rows";
import { listings } from "../state/listings";
import type { Side } from "../state/selection";
import { evenHeights, type Heights, unevenHeights } from "../ui/useViewport";

export const LINE_HEIGHT = 20;
/** As in changes.css. */
const CHARACTER_WIDTH = 7.2;
const HANGING_INDENT = 4;
const [NUMBER_PADDING, SIGN_AND_MARGIN] = [22, 24];

/** How many characters fit beside the line numbers in a side of this width. */
export function columnsIn(width: number, numbers: number, digits: number): number {
  const gutter = numbers * (digits * CHARACTER_WIDTH + NUMBER_PADDING) + SIGN_AND_MARGIN;
  return Math.max(10, Math.floor((width - gutter) / CHARACTER_WIDTH));
}

/** Lines wrap after `columns` characters, if that is given. */
export function heightsOf(rows: Rows, columns: number | undefined, foldHeight: number): Heights {
  if (!columns && foldHeight === LINE_HEIGHT) return evenHeights(LINE_HEIGHT);
  const all = rows.slice(0, rows.length);
  const rowsIn = (side: Side, line: number) => {
    const listing = listings.value[side];
    if (!columns || line === NONE || listing.lengthOf(line) <= columns) return 1;
    return 1 + breaksIn(listing.line(line), columns).length;
  };
  return unevenHeights(all.length, (index) => {
    const row = all[index];
    if (!row || row.folded) return foldHeight;
    return LINE_HEIGHT * Math.max(rowsIn("before", row.before), rowsIn("after", row.after));
  });
}

/** Where a line goes on in the next row: after a space if there is one near, or else at the edge. */
function breaksIn(text: string, columns: number): number[] {
  const breaks: number[] = [];
  const length = Math.min(text.length, MAX_COLUMNS);
  for (let start = 0, room = columns; length - start > room; room = columns - HANGING_INDENT) {
    const space = text.lastIndexOf(" ", start + room);
    start = space > start + room / 2 ? space + 1 : start + room;
    breaks.push(start);
  }
  return breaks;
}

/** The line with a line end in place of each space at which it wraps, so that positions in it still hold. */
export function wrapped(text: string, columns: number | undefined): string {
  if (!columns) return text;
  const breaks = new Set(breaksIn(text, columns));
  return text.replace(/ /g, (space, at) => (breaks.has(at + 1) ? "\n" : space));
}
