// A figure as pixels, in the page's own fonts.

import type { Palette } from "./palette";
import { type Figure, FONTS, type Font, MAX_SIDE, type Shape, STROKE_WIDTH } from "./shapes";

const SHARPEST = 3;
/** The largest canvas that a phone gives. A larger figure still gets a pixel for each of its own. */
const MAX_PIXELS = 16_000_000;

const cssFont = (font: Font) => {
  const family = font === "code" ? '"JetBrains Mono", monospace' : "Inter, sans-serif";
  return `${FONTS[font].weight} ${FONTS[font].size}px ${family}`;
};

/** If they cannot be fetched, the system's will do. */
export const loadFonts = (): Promise<unknown> =>
  Promise.allSettled([cssFont("code"), cssFont("title")].map((font) => document.fonts.load(font)));

/** Gives nothing if the browser has no room for it. */
export function toPng(figure: Figure, palette: Palette): Promise<Blob | null> {
  const { width, height } = figure;
  const fitting = Math.min(
    Math.sqrt(MAX_PIXELS / (width * height)),
    (2 * MAX_SIDE) / Math.max(width, height),
  );
  const canvas = document.createElement("canvas");
  // At a whole scale, rows meet without seams.
  paint(canvas, figure, palette, Math.max(1, Math.min(SHARPEST, Math.floor(fitting))));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

export function paint(
  canvas: HTMLCanvasElement,
  figure: Figure,
  palette: Palette,
  scale: number,
): void {
  const { width, height, shapes } = figure;
  Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
  const context = canvas.getContext("2d");
  if (!context) return;
  context.scale(scale, scale);
  context.lineWidth = STROKE_WIDTH;
  for (const shape of shapes) paintShape(context, shape, palette);
}

function paintShape(context: CanvasRenderingContext2D, shape: Shape, palette: Palette): void {
  if (shape.kind === "text") {
    context.font = cssFont(shape.font);
    context.textAlign = shape.isCentred ? "center" : "left";
    context.fillStyle = palette(shape.fill);
    context.fillText(shape.text, shape.x, shape.y);
    return;
  }
  const path = new Path2D(shape.kind === "path" ? shape.data : undefined);
  if (shape.kind === "box")
    path.roundRect(shape.x, shape.y, shape.width, shape.height, shape.radius);
  if (shape.kind === "box" && shape.fill) {
    context.fillStyle = palette(shape.fill);
    context.fill(path);
  }
  if (shape.stroke) {
    context.strokeStyle = palette(shape.stroke);
    context.stroke(path);
  }
}
