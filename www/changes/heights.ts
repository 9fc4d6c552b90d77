// How tall the rows are. The font has one width, so that is known without drawing them.

import { MAX_COLUMNS } from "../code/Code";
import { listings } from "../state/listings";
import { evenHeights, type Heights, unevenHeights } from "../ui/useViewport";
import { NONE, type Rows } from "./rows";

export const LINE_HEIGHT = 20;
/** As in changes.css. */
const CHARACTER_WIDTH = 7.2;
const [NUMBER_PADDING, SIGN_AND_MARGIN] = [22, 24];

/** How many characters fit beside the line numbers in a side of this width. */
export function columnsIn(width: number, numbers: number, digits: number): number {
  const gutter = numbers * (digits * CHARACTER_WIDTH + NUMBER_PADDING) + SIGN_AND_MARGIN;
  return Math.max(10, Math.floor((width - gutter) / CHARACTER_WIDTH));
}

/** Lines wrap after `columns` characters, if that is given. */
export function heightsOf(rows: Rows, columns: number | undefined, foldHeight: number): Heights {
  if (!columns && foldHeight === LINE_HEIGHT) return evenHeights(LINE_HEIGHT);
  const { before, after } = listings.value;
  const all = rows.slice(0, rows.length);
  return unevenHeights(all.length, (index) => {
    const row = all[index];
    if (!row || row.folded) return foldHeight;
    const longest = Math.max(
      row.before === NONE ? 1 : before.lengthOf(row.before),
      row.after === NONE ? 1 : after.lengthOf(row.after),
      1,
    );
    return LINE_HEIGHT * Math.ceil(Math.min(longest, MAX_COLUMNS) / (columns ?? MAX_COLUMNS));
  });
}
