// A listing with its live ranges as a figure.

import { BAR, DOT, extentOf, LANE, setsOf } from "../code/bars";
import type { Job } from "../engine/jobs";
import { askForLiveRanges } from "../state/graphs";
import type { Side } from "../state/selection";
import {
  COLUMN,
  codeText,
  drawLine,
  drawWords,
  layOut,
  ROW,
  sharedIndent,
  tooManyLines,
  tooMuchText,
  widthOf,
} from "./lines";
import { type Drawn, finish, MARGIN, type Shape } from "./shapes";

export async function liveFigure(job: Job, side: Side): Promise<Drawn> {
  const reply = await askForLiveRanges(job, side);
  if ("Err" in reply) return reply;
  const { rows, bars, lanes } = reply.Ok;
  const numbers = rows.flatMap(({ line }) => line ?? []);
  const refusal = tooManyLines(rows.length) ?? tooMuchText(side, numbers);
  if (refusal) return { TooLarge: refusal };

  const style = { wrapAt: Infinity, indent: sharedIndent(side, numbers), showsChanges: false };
  const contents = rows.map(({ line = 0, head }) => {
    if (head) return `${head.name}  ${setsOf(head)}`;
    const code = layOut(side, line, style);
    return code.rows.flat().length > 0 ? code : "} else {";
  });
  const widths = contents.map((it) => (typeof it === "string" ? it.length * COLUMN : widthOf([it])));
  const left = MARGIN + (lanes + 1) * LANE + 4 * COLUMN;
  const right = left + Math.max(...widths) + COLUMN;

  const shapes = contents.flatMap((content, at): Shape[] => {
    const [y, { head, live = 0 } = {}] = [MARGIN + at * ROW, rows[at]];
    const band = { x: MARGIN, y, width: right - MARGIN, height: ROW };
    return [
      ...(head ? [{ kind: "box", ...band, fill: "--chrome" } as const] : []),
      codeText(String(live), left - (String(live).length + 1.5) * COLUMN, y, "--quiet"),
      ...(typeof content === "string" ? drawWords(content, left, y) : drawLine(content, left, y)),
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
  return finish(right + MARGIN, rows.length * ROW + 2 * MARGIN, shapes);
}
