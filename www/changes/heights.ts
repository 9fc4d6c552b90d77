// How tall the rows are. The font has one width, so that is known without drawing them.

import { MAX_COLUMNS } from "../code/Code";
import { type Caption, hasLine, NONE, type Row, type Rows } from "../code/rows";
import { listings } from "../state/listings";
import type { Side } from "../state/selection";
import { evenHeights, type Heights, unevenHeights } from "../ui/useViewport";

/** What decides the heights, in pixels. */
export interface Metrics {
  fontSize: number;
  lineHeight: number;
  foldHeight: number;
  /** Of the whole view. */
  width: number;
  /** The characters after which a line wraps, if it does. */
  columns: number | undefined;
}

/** As in changes.css, and the widths in ems. A caption's letters vary, and are narrower on average. */
const [CHARACTER_WIDTH, CAPTION_CHARACTER_WIDTH] = [0.6, 0.525];
const HANGING_INDENT = 4;
const [NUMBER_PADDING, SIGN_AND_MARGIN, CAPTION_MARGINS, SPACE_ABOVE_CAPTION] = [22, 34, 40, 4];

/** How many characters fit beside the line numbers in a side of this width. */
export function columnsIn(width: number, fontSize: number, numbers: number, digits: number) {
  const character = CHARACTER_WIDTH * fontSize;
  const gutter = numbers * (digits * character + NUMBER_PADDING) + SIGN_AND_MARGIN;
  return Math.max(10, Math.floor((width - gutter) / character));
}

export function heightsOf(rows: Rows, metrics: Metrics): Heights {
  const { lineHeight, foldHeight, columns } = metrics;
  const isEven = !columns && foldHeight === lineHeight && !rows.runs.some((run) => run.caption);
  if (isEven) return evenHeights(lineHeight);

  const heights = new Uint32Array(rows.length).fill(lineHeight);
  for (const { before, after, fold, top, length } of rows.runs) {
    if (fold) heights[top] = foldHeight;
    for (let at = 0; columns && !fold && at < length; at++) {
      heights[top + at] = Math.max(
        before === NONE ? 0 : heightOfLine("before", before + at, metrics),
        after === NONE ? 0 : heightOfLine("after", after + at, metrics),
      );
    }
  }
  for (const run of rows.runs) {
    if (!run.caption) continue;
    const needed = wrappedCaption(run.caption, metrics).split("\n").length * lineHeight;
    if (!hasLine(run)) heights[run.top] = needed + SPACE_ABOVE_CAPTION;
    // The last row of a group grows if the caption beside it is longer.
    const group = heights.subarray(run.top, run.top + (run.caption.beside?.rows ?? 0));
    const lack = group.reduce((rest, own) => rest - own, topOfCaption(run, metrics) + needed);
    if (lack > 0 && group.length > 0) group[group.length - 1] = (group.at(-1) ?? 0) + lack;
  }
  return unevenHeights(rows.length, (row) => heights[row] ?? 0);
}

function heightOfLine(side: Side, line: number, { columns, lineHeight }: Metrics): number {
  const listing = listings.value[side];
  if (!columns || listing.lengthOf(line) <= columns) return lineHeight;
  return lineHeight * (1 + breaksIn(listing.line(line), columns, HANGING_INDENT).length);
}

/** The first caption of an expansion stands below the line that this replaces. */
export function topOfCaption(row: Row, metrics: Metrics): number {
  const side = row.caption?.beside?.side;
  return side && row[side] !== NONE ? heightOfLine(side, row[side], metrics) : 0;
}

/** Where a line goes on in the next row: after a space if there is one near, or else at the edge. */
function breaksIn(text: string, columns: number, indent: number): number[] {
  const breaks: number[] = [];
  const length = Math.min(text.length, MAX_COLUMNS);
  for (let start = 0, room = columns; length - start > room; room = columns - indent) {
    const space = text.lastIndexOf(" ", start + room);
    // A comment's slashes stay with its first word.
    const end = text.startsWith(" //", space - 3) ? space - 3 : space;
    start = end > start + room / 2 ? end + 1 : start + room;
    breaks.push(start);
  }
  return breaks;
}

/** The line with a line end in place of each space at which it wraps, so that positions in it still hold. */
export function wrapped(text: string, columns: number | undefined): string {
  if (!columns) return text;
  const breaks = new Set(breaksIn(text, columns, HANGING_INDENT));
  return text.replace(/ /g, (space, at) => (breaks.has(at + 1) ? "\n" : space));
}

export function wrappedCaption({ text, beside }: Caption, { width, fontSize }: Metrics): string {
  const room = (beside ? width / 2 : width) - CAPTION_MARGINS;
  const columns = Math.max(
    10,
    Math.floor(room / (CAPTION_CHARACTER_WIDTH * Math.max(12, 0.93 * fontSize))),
  );
  const starts = [0, ...breaksIn(text, columns, 0)];
  return starts.map((start, at) => text.slice(start, starts[at + 1] ?? MAX_COLUMNS)).join("\n");
}
