// A listing or a diff as a figure.

import { signInOneColumn } from "../code/marks";
import { NONE, type Row, Rows } from "../code/rows";
import { listings, titles } from "../state/listings";
import { type LineRange, SIDES, type Side } from "../state/selection";
import { counted } from "../ui/words";
import type { Comparison } from "../wasm/nirlab";
import {
  BASELINE,
  COLUMN,
  codeText,
  drawLine,
  type Line,
  layOut,
  ROW,
  sharedIndent,
  tooManyLines,
  tooMuchText,
  washOf,
  widthOf,
} from "./lines";
import { type Box, caption, type Drawn, finish, MARGIN, type Shape } from "./shapes";

/** Two sides, both in one column, or one alone. */
export type Form = "split" | "unified" | Side;

export interface ListingChoices {
  form: Form;
  /** All lines, the changes with a few around them, or a selection. */
  lines: "all" | "changes" | LineRange;
  wraps: boolean;
  hasNumbers: boolean;
}

/** Either figure is then about as wide as a slide can show. */
const [WRAP_ALONE, WRAP_BESIDE] = [100, 68];
const HEADING = 30;
const SIDE_GAP = 6;
const MIN_COLUMNS = 20;

/** What one column of the figure shows in one row. */
interface Entry {
  line: Line;
  numbers: number[];
}

export function listingFigure(comparison: Comparison, choices: ListingChoices): Drawn {
  const chosen = chosenRows(comparison, choices);
  if (typeof chosen === "string") return { TooLarge: chosen };
  if (chosen.length === 0) return { Err: "that side has no such lines" };
  const numbersOf = (side: Side) =>
    chosen.flatMap((row) => (row.fold || row[side] === NONE ? [] : row[side]));
  const refusal = SIDES.map((side) => tooMuchText(side, numbersOf(side))).find(Boolean);
  if (refusal) return { TooLarge: refusal };

  const { form, wraps, hasNumbers } = choices;
  const style = {
    wrapAt: wraps ? (form === "split" ? WRAP_BESIDE : WRAP_ALONE) : Infinity,
    indent: Math.min(...SIDES.map((side) => sharedIndent(side, numbersOf(side)))),
    showsChanges: form === "split" || form === "unified",
  };
  const entry = (row: Row, column: Form): Entry | undefined => {
    const own = row.after === NONE ? "before" : "after";
    const side = column === "before" || column === "after" ? column : own;
    if (row.fold || row[side] === NONE) return undefined;
    const numbers = column === "unified" ? [row.before, row.after] : [row[side]];
    const line = layOut(side, row[side], style);
    if (line.mark && column === "unified")
      line.mark = { ...line.mark, sign: signInOneColumn(line.mark, side) };
    return { line, numbers: hasNumbers ? numbers : [] };
  };
  const columns = (form === "split" ? SIDES : [form]).map((column) =>
    chosen.map((row) => entry(row, column)),
  );
  return draw(chosen, columns, style.showsChanges);
}

/** The rows to draw, or why they are too many. */
function chosenRows(comparison: Comparison, { form, lines }: ListingChoices): Row[] | string {
  const side = form === "before" || form === "after" ? form : undefined;
  const arranged = (isUnified: boolean) =>
    Rows.of(comparison, listings.value, { isUnified, hasCaptions: false });
  const all = arranged(form === "unified");
  const rows = lines === "changes" ? all.folded(() => false) : all;
  let chosen: Row[];
  if (typeof lines === "string") {
    const refusal = tooManyLines(side ? listings.value[side].length : rows.length);
    if (refusal) return refusal;
    chosen = side ? wholeSide(side) : rows.slice(0, rows.length);
  } else {
    // A selection is of one side, and takes along what stands beside it on the other.
    const paired = arranged(false);
    const shown = listings.value[lines.side].shownLines(lines.first, lines.last + 1);
    const first = paired.indexOf(lines.side, shown[0] ?? NONE);
    const end = paired.indexOf(lines.side, shown.at(-1) ?? NONE) + 1;
    const refusal = tooManyLines(end - first);
    if (refusal) return refusal;
    const beside = paired.slice(first, end);
    const positions = beside.flatMap((row) => SIDES.map((own) => rows.indexOf(own, row[own])));
    const sorted = [...new Set(positions)].sort((a, b) => a - b);
    chosen = sorted.flatMap((at) => (at === NONE ? [] : (rows.at(at) ?? [])));
  }
  if (side) {
    const other = side === "before" ? "after" : "before";
    chosen = chosen.flatMap((row) => (row[side] === NONE ? [] : { ...row, [other]: NONE }));
  }
  return chosen;
}

const wholeSide = (side: Side): Row[] =>
  listings.value[side].shownLines().map((line) => ({ before: line, after: line }));

function draw(rows: Row[], columns: (Entry | undefined)[][], hasSigns: boolean): Drawn {
  const entries = columns.flat().filter((entry) => entry !== undefined);
  const digits = String(Math.max(0, ...entries.flatMap(({ numbers }) => numbers)) + 1).length;
  const numberWidth = (digits + 1) * COLUMN;
  const gutter = (entries[0]?.numbers.length ?? 0) * numberWidth + (hasSigns ? 3 : 1) * COLUMN;
  const widths = columns.map((column) => {
    const text = widthOf(column.flatMap((entry) => entry?.line ?? []));
    return gutter + Math.max(text, MIN_COLUMNS * COLUMN) + COLUMN;
  });
  const lefts = [MARGIN, MARGIN + (widths[0] ?? 0) + SIDE_GAP];
  const width = widths.reduce((sum, own) => sum + SIDE_GAP + own);
  const isSplit = columns.length > 1;

  const shapes: Shape[] = [];
  let y = MARGIN + (isSplit ? HEADING : 0);
  const drawEntry = (entry: Entry | undefined, box: Box): Shape[] => {
    if (!entry) return [{ kind: "box", ...box, fill: "--chrome" }];
    const numbers = entry.numbers.flatMap((number, place) => {
      const text = String(number + 1);
      const x = box.x + (place + 1) * numberWidth - text.length * COLUMN;
      return number === NONE ? [] : codeText(text, x, box.y, "--quiet");
    });
    return [...washOf(entry.line, box), ...numbers, ...drawLine(entry.line, box.x + gutter, box.y)];
  };
  rows.forEach(({ fold: folded }, index) => {
    const beside = columns.map((column) => column[index]);
    const height = ROW * Math.max(...beside.map((entry) => entry?.line.rows.length ?? 1));
    const boxOf = (at: number) => ({ x: lefts[at] ?? 0, y, width: widths[at] ?? 0, height });
    if (folded) shapes.push(...fold(folded.rows, y, width));
    else shapes.push(...beside.flatMap((entry, at) => drawEntry(entry, boxOf(at))));
    y += height;
  });
  if (isSplit) {
    titles.value.forEach((title, at) => {
      const [x, room] = [(lefts[at] ?? 0) + COLUMN, (widths[at] ?? 0) - 2 * COLUMN];
      shapes.push(caption(title, x, MARGIN + BASELINE, room, "--quiet"));
    });
    const rule = `M${MARGIN} ${MARGIN + HEADING}h${width}`;
    shapes.push({ kind: "path", data: rule, stroke: "--border" });
  }
  return finish(width + 2 * MARGIN, y + MARGIN, shapes);
}

function fold(lines: number, y: number, width: number): Shape[] {
  const label = { text: counted(lines, "unchanged line"), x: MARGIN + width / 2, y: y + BASELINE };
  return [
    { kind: "box", x: MARGIN, y, width, height: ROW, fill: "--hover" },
    { kind: "text", ...label, fill: "--quiet", font: "label", isCentred: true },
  ];
}
