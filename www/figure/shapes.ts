// A figure is a list of plain shapes. The SVG and the PNG are both drawn from it.

import { count } from "../ui/words";

/** A variable of the theme, such as `--added`, or the class of a token. */
export type Ink = string;

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Shape =
  | ({ kind: "box"; fill?: Ink; stroke?: Ink; radius?: number } & Box)
  | { kind: "path"; data: string; stroke: Ink }
  | {
      kind: "text";
      text: string;
      x: number;
      /** The baseline. */
      y: number;
      fill: Ink;
      font: Font;
      isCentred?: boolean;
    };

export type Font = "code" | "title" | "label";

export interface Figure {
  width: number;
  height: number;
  shapes: Shape[];
}

/** A figure, or why there is none. */
export type Drawn = { Ok: Figure } | { TooLarge: string } | { Err: string };

export const FONTS: Record<Font, { size: number; weight: number }> = {
  code: { size: 15, weight: 400 },
  title: { size: 15, weight: 700 },
  label: { size: 13, weight: 400 },
};
export const STROKE_WIDTH = 1.25;
export const MARGIN = 20;

/** In pixels. Nothing larger could be read on a slide, and browsers limit a canvas. */
export const MAX_SIDE = 8000;

export function finish(width: number, height: number, shapes: Shape[]): Drawn {
  if (Math.max(width, height) > MAX_SIDE) {
    const size = `${count(width)} by ${count(height)} pixels`;
    return { TooLarge: `it would be ${size}, and the limit is ${count(MAX_SIDE)} a side` };
  }
  const paper: Shape = { kind: "box", x: 0, y: 0, width, height, fill: "--surface" };
  return { Ok: { width, height, shapes: [paper, ...withoutSeams(shapes)] } };
}

/** Joins each plain box to a like one right above it. A scaled figure would show a hairline between them. */
function withoutSeams(shapes: Shape[]): Shape[] {
  const lowest = new Map<string, Box>();
  return shapes.flatMap((shape): Shape[] => {
    if (shape.kind !== "box" || shape.radius) return [shape];
    const key = [shape.x, shape.width, shape.fill].join();
    const above = lowest.get(key);
    if (above && above.y + above.height === shape.y) {
      above.height += shape.height;
      return [];
    }
    const box = { ...shape };
    lowest.set(key, box);
    return [box];
  });
}

/** XML has no way to write most control characters, or half of a surrogate pair. */
export const writable = (text: string): string =>
  text.replaceAll("\t", " ").replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");

/** Words beside the code. Their width depends on the reader's fonts, so this cuts them to a safe length. */
export function caption(text: string, x: number, y: number, room: number, fill: Ink): Shape {
  const [letters, fitting] = [[...writable(text)], Math.floor(room / (0.6 * FONTS.title.size))];
  const shown = letters.length > fitting ? [...letters.slice(0, fitting - 1), "…"] : letters;
  return { kind: "text", text: shown.join(""), x, y, fill, font: "title" };
}
