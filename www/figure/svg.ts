// A figure as SVG that slide programs read: rectangles, paths and text, with plain attributes only.

import type { Palette } from "./palette";
import { type Figure, FONTS, type Shape, STROKE_WIDTH } from "./shapes";

/** Some programs try only the first family, so that is one which comes with Office or has a stand-in. */
const MONO = "Consolas, Menlo, 'DejaVu Sans Mono', monospace";
const SANS = "Arial, Helvetica, sans-serif";

type Attributes = Record<string, string | number | undefined>;

function element(name: string, attributes: Attributes, ...children: (Node | string)[]): Element {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(key, String(value));
  }
  made.append(...children);
  return made;
}

function elementOf(shape: Shape, palette: Palette): Element {
  if (shape.kind === "text") {
    const { text, x, y, font, fill, isCentred } = shape;
    const type = {
      "font-family": font === "code" ? MONO : SANS,
      "font-size": FONTS[font].size,
      "font-weight": font === "title" ? "bold" : undefined,
      "text-anchor": isCentred ? "middle" : undefined,
    };
    return element("text", { x, y, fill: palette(fill), ...type }, text);
  }
  const outline = shape.stroke && { stroke: palette(shape.stroke), "stroke-width": STROKE_WIDTH };
  if (shape.kind === "path") return element("path", { d: shape.data, fill: "none", ...outline });
  const { x, y, width, height, radius, fill } = shape;
  return element("rect", { x, y, width, height, rx: radius, fill: palette(fill), ...outline });
}

export function toSvg({ width, height, shapes }: Figure, palette: Palette): string {
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  for (const shape of shapes) svg.append("\n", elementOf(shape, palette));
  return `<?xml version="1.0" encoding="UTF-8"?>\n${new XMLSerializer().serializeToString(svg)}\n`;
}
