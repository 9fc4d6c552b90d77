// What live ranges look like, on the page and in a figure.

import type { LiveBar } from "../wasm/workbench";

/** The width of a lane and of a bar, and the radius of the dot where a value is made. */
export const [LANE, BAR, DOT] = [11, 3, 3.5];

/** A bar starts and ends in the middle of a line. Between blocks it runs to the edge. */
export function extentOf({ lane, rows, isBorn, dies }: LiveBar, rowHeight: number) {
  const top = (rows[0] + (isBorn ? 0.5 : 0)) * rowHeight;
  // It stops a little short, so that the lane is free for what that line makes.
  const bottom = (rows[1] + (dies ? 0.25 : 1)) * rowHeight;
  return { x: (lane + 0.5) * LANE, top, bottom: Math.max(top, bottom) };
}
