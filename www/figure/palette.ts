// The page's own colours in either theme, as plain values.

import type { Figure, Ink } from "./shapes";

export type Theme = "light" | "dark";
/** No ink gives `none`. */
export type Palette = (ink: Ink | undefined) => string;

export function paletteOf({ shapes }: Figure, theme: Theme): Palette {
  const inks = shapes.flatMap((shape) => [
    "fill" in shape ? shape.fill : undefined,
    "stroke" in shape ? shape.stroke : undefined,
  ]);
  // The page is back in its own theme before the browser paints again.
  const { dataset } = document.documentElement;
  const own = dataset.theme;
  dataset.theme = theme;
  const colours = new Map([...new Set(inks)].map((ink) => [ink, ink && colourOf(ink)]));
  dataset.theme = own;
  return (ink) => colours.get(ink) ?? "none";
}

function colourOf(ink: Ink): string {
  const probe = document.body.appendChild(document.createElement("span"));
  if (ink.startsWith("--")) probe.style.color = `var(${ink})`;
  else probe.className = ink;
  const channels = getComputedStyle(probe).color.match(/\d+/g) ?? [];
  probe.remove();
  const hex = (channel: string) => Number(channel).toString(16).padStart(2, "0");
  return `#${channels.slice(0, 3).map(hex).join("")}`;
}
