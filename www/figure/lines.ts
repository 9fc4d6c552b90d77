// Lines of code on a grid. Slide programs collapse spaces and swap fonts, so each word gets a place of its own.

import { MARKS, type Mark } from "../code/marks";
import { tokenize } from "../code/tokens";
import { listings } from "../state/listings";
import type { Side } from "../state/selection";
import { counted } from "../ui/words";
import { type Box, FONTS, type Ink, type Shape, writable } from "./shapes";

/** Common monospaced fonts are at most this wide. */
export const COLUMN = 0.6 * FONTS.code.size;
export const ROW = 22;
export const BASELINE = 16;
const HANGING_INDENT = 2;

/** No slide holds this much, so it is refused before anything is laid out. */
const MAX_LINES = 2000;
const MAX_CHARACTERS = 100_000;

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;

/** A wide letter is followed by a cell without one. */
interface Cell {
  letter: string;
  ink: Ink;
  isChanged: boolean;
}

export interface Line {
  /** More than one if it is wrapped. */
  rows: Cell[][];
  mark?: Mark;
}

export interface LineStyle {
  /** The columns at which to wrap. */
  wrapAt: number;
  /** The spaces to leave out at the start. */
  indent: number;
  showsChanges: boolean;
}

const SPACE: Cell = { letter: " ", ink: "--text", isChanged: false };

export function tooManyLines(lines: number): string | undefined {
  return lines > MAX_LINES ? `it would have ${counted(lines, "line")}` : undefined;
}

export function tooMuchText(side: Side, numbers: number[]): string | undefined {
  const length = numbers.reduce((sum, number) => sum + listings.value[side].lengthOf(number), 0);
  return length > MAX_CHARACTERS ? `it would have ${counted(length, "character")}` : undefined;
}

/** The spaces that all these lines start with. */
export function sharedIndent(side: Side, numbers: number[]): number {
  const indents = numbers.map((number) => listings.value[side].line(number).search(/\S/));
  return Math.min(...indents.filter((indent) => indent >= 0));
}

export function layOut(side: Side, number: number, style: LineStyle): Line {
  const listing = listings.value[side];
  const cells = cellsOf(listing.line(number), style.showsChanges ? listing.highlights(number) : []);
  const mark = style.showsChanges ? MARKS[listing.marks[number] ?? " "] : undefined;
  return { rows: wrap(cells.slice(style.indent), style.wrapAt), mark };
}

/** `parts` are those that have changed. */
export function cellsOf(code: string, parts: [number, number][] = []): Cell[] {
  const text = writable(code).trimEnd();
  const tokens = tokenize(text);
  return Array.from(text.matchAll(/./gsu)).flatMap(({ 0: letter, index }) => {
    const ink = tokens.find(({ from, to }) => from <= index && index < to)?.className ?? "--text";
    const cell = {
      letter,
      ink,
      isChanged: parts.some(([from, to]) => from <= index && index < to),
    };
    return WIDE.test(letter) ? [cell, { ...cell, letter: "" }] : [cell];
  });
}

/** Where a row may end, best first: before a comment, between two lists, at any space. */
const BREAKS = [/^.*\S {2,}(?=\S)/, /^.*\) (?=\()/, /^.* /];

/** What does not fit goes on below, a little further in than the line's op. */
function wrap(cells: Cell[], columns: number): Cell[][] {
  const textOf = (some: Cell[]) => some.map(({ letter }) => letter[0] ?? "_").join("");
  const op = textOf(cells).match(/^ *([\w ]*[%.]\S+ = )?/)?.[0].length ?? 0;
  const hang = Math.min(op + HANGING_INDENT, columns / 2);
  const rows: Cell[][] = [];
  let rest = cells;
  while (rest.length > columns) {
    const text = textOf(rest.slice(0, columns + 1));
    const ends = BREAKS.map((pattern) => text.match(pattern)?.[0].length ?? 0);
    const end = ends.find((length) => length > columns / 2) ?? columns;
    rows.push(rest.slice(0, Math.min(end, columns)));
    rest = [...Array<Cell>(hang).fill(SPACE), ...rest.slice(end)];
  }
  return [...rows, rest];
}

export const widthOf = (lines: Line[]): number =>
  COLUMN * Math.max(0, ...lines.flatMap(({ rows }) => rows.map((row) => row.length)));

export const codeText = (text: string, x: number, top: number, fill: Ink): Shape => ({
  kind: "text",
  text,
  x,
  y: top + BASELINE,
  fill,
  font: "code",
});

/** Words on the grid that are no code. */
export const drawWords = (text: string, x: number, top: number, fill: Ink = "--quiet"): Shape[] =>
  Array.from(writable(text).matchAll(/\S+/g), ({ 0: word, index }) =>
    codeText(word, x + index * COLUMN, top, fill),
  );

/** The wash of a line that has changed, over all of `box`. */
export const washOf = ({ mark }: Line, box: Box): Shape[] =>
  mark ? [{ kind: "box", ...box, fill: `--${mark.name}-wash` }] : [];

/** Draws a line's text from `x` on, and its sign two columns before that. */
export function drawLine({ rows, mark }: Line, x: number, y: number): Shape[] {
  const sign = mark ? [codeText(mark.sign, x - 2 * COLUMN, y, `--${mark.name}`)] : [];
  const drawRow = (cells: Cell[], index: number): Shape[] => {
    const top = y + index * ROW;
    const highlights = runs(cells, (cell) => cell.isChanged).map(
      ({ start, length }): Shape => ({
        kind: "box",
        x: x + start * COLUMN,
        y: top + 1,
        width: length * COLUMN,
        height: ROW - 2,
        radius: 3,
        fill: "--changed-strong",
      }),
    );
    const words = runs(cells, ({ letter, ink }) => letter !== " " && letter !== "" && ink).map(
      ({ start, length, key }) => {
        const letters = cells.slice(start, start + length).map(({ letter }) => letter);
        return codeText(letters.join(""), x + start * COLUMN, top, key);
      },
    );
    return [...highlights, ...words];
  };
  return [...sign, ...rows.flatMap(drawRow)];
}

/** The stretches of cells that have the same key. */
function runs<Key>(cells: Cell[], keyOf: (cell: Cell) => Key | false) {
  const found: { start: number; length: number; key: Key }[] = [];
  cells.forEach((cell, index) => {
    const [key, last] = [keyOf(cell), found.at(-1)];
    if (key === false) return;
    if (last?.key === key && last.start + last.length === index) last.length += 1;
    else found.push({ start: index, length: 1, key });
  });
  return found;
}
