// A listing with its live ranges as a figure.

import { BAR, DOT, extentOf, LANE } from "../code/bars";
import type { Job } from "../engine/jobs";
import { askForLiveRanges } from "../state/graphs";
import type { Side } from "../state/selection";
import { COLUMN, cellsOf, drawLine, drawWords, ROW, tooManyLines } from "./lines";
import { type Drawn, finish, MARGIN, MAX_SIDE, type Shape } from "./shapes";

export async function liveFigure(job: Job, side: Side): Promise<Drawn> {
  const reply = await askForLiveRanges(job, side);
  if ("Err" in reply) return reply;
  const { rows, bars, lanes } = reply.Ok;
  const refusal = tooManyLines(rows.length);
  if (refusal) return { TooLarge: refusal };

  const texts = rows.map(({ block, text }) => (block ? `${block}  ${text}` : text));
  const left = MARGIN + (lanes + 1) * LANE + 4 * COLUMN;
  const right = left + (Math.max(...texts.map(({ length }) => length)) + 1) * COLUMN;
  const size = [Math.ceil(right + MARGIN), rows.length * ROW + 2 * MARGIN] as const;
  if (Math.max(...size) > MAX_SIDE) return finish(...size, []);

  const shapes = rows.flatMap(({ block, live = "" }, at): Shape[] => {
    const [y, text = "", count] = [MARGIN + at * ROW, texts[at], String(live)];
    const band = { x: MARGIN, y, width: right - MARGIN, height: ROW };
    return [
      ...(block ? [{ kind: "box", ...band, fill: "--chrome" } as const] : []),
      ...drawWords(count, left - (count.length + 1.5) * COLUMN, y),
      ...(block ? drawWords(text, left, y) : drawLine({ rows: [cellsOf(text)] }, left, y)),
    ];
  });
  for (const bar of bars) {
    const { x, top, bottom } = extentOf(bar, ROW);
    const box = (half: number, y: number, height: number, radius: number): Shape => {
      const place = { x: MARGIN + x - half, y: MARGIN + y, width: 2 * half, height };
      return { kind: "box", ...place, radius, fill: "--accent" };
    };
    shapes.push(box(BAR / 2, top, bottom - top, 1));
    if (bar.isBorn) shapes.push(box(DOT, top - DOT, 2 * DOT, DOT));
  }
  return finish(...size, shapes);
}
