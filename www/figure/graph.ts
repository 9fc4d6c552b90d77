// The control-flow graph as a figure, with all the code of each block.

import { CORNER, labelPlace, NEWS, pathOf } from "../code/flow";
import { MARKS } from "../code/marks";
import type { Job } from "../engine/jobs";
import { askForGraphs } from "../state/graphs";
import { titles } from "../state/listings";
import { SIDES, type Side } from "../state/selection";
import type { Graph, GraphNode, NodeSizes } from "../wasm/workbench";
import {
  BASELINE,
  COLUMN,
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
import { caption, type Drawn, finish, MARGIN, MAX_SIDE, type Shape } from "./shapes";

const WRAP_AT = 72;
const HEADING = 30;
const SIDE_GAP = 24;
/** Within a block: the room for its name, below its code, and to each side of that. */
const [HEAD, FOOT, PADDING] = [32, 8, 12];

const numbersOf = ({ code }: GraphNode): number[] =>
  code.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));

/** One side alone is drawn without the marks of what changed. */
export async function graphFigure(job: Job, sides: Side[], wraps: boolean): Promise<Drawn> {
  const outline = await askForGraphs(job);
  if ("Err" in outline) return outline;
  const stretches = sides.flatMap((side) => outline.Ok[side].nodes.flatMap(({ code }) => code));
  const refusal =
    tooManyLines(stretches.reduce((sum, [first, last]) => sum + last - first + 1, 0)) ??
    sides.map((side) => tooMuchText(side, outline.Ok[side].nodes.flatMap(numbersOf))).find(Boolean);
  if (refusal) return { TooLarge: refusal };

  const showsChanges = sides.length > 1;
  const inset = PADDING + (showsChanges ? 2 * COLUMN : 0);
  const code: Record<Side, Line[][]> = { before: [], after: [] };
  const sizes: NodeSizes = { before: [], after: [] };
  for (const side of sides) {
    code[side] = outline.Ok[side].nodes.map(numbersOf).map((numbers) => {
      const indent = sharedIndent(side, numbers);
      const style = { wrapAt: wraps ? WRAP_AT : Infinity, indent, showsChanges };
      return numbers.map((number) => layOut(side, number, style));
    });
    sizes[side] = code[side].map((lines) => {
      const rows = lines.flatMap((line) => line.rows).length;
      return [inset + widthOf(lines) + PADDING, HEAD + rows * ROW + (rows > 0 ? FOOT : 0)];
    });
    const largest = Math.max(...sizes[side].flat());
    if (largest > MAX_SIDE) return { TooLarge: `one block alone would take ${largest} pixels` };
  }
  const placed = await askForGraphs(job, sizes);
  if ("Err" in placed) return placed;

  const shapes: Shape[] = [];
  const top = MARGIN + (showsChanges ? HEADING : 0);
  let [left, bottom] = [0, top];
  for (const side of sides) {
    const graph = moved(placed.Ok[side], left, top);
    if (showsChanges) {
      const [title, x] = [titles.value[SIDES.indexOf(side)] ?? "", graph.nodes[0]?.x ?? left];
      shapes.push(caption(title, x, MARGIN + BASELINE, left + graph.width - x, "--quiet"));
    }
    shapes.push(...drawFlow(graph, left));
    graph.nodes.forEach((node, index) => {
      const shown = showsChanges ? node : { ...node, mark: " " };
      shapes.push(
        ...(node.isEnd ? drawEnd(node) : drawBlock(shown, code[side][index] ?? [], inset)),
      );
    });
    [left, bottom] = [left + graph.width + SIDE_GAP, Math.max(bottom, top + graph.height)];
  }
  return finish(left - SIDE_GAP + MARGIN / 2, bottom, shapes);
}

function moved(graph: Graph, right: number, down: number): Graph {
  return {
    ...graph,
    nodes: graph.nodes.map((node) => ({ ...node, x: node.x + right, y: node.y + down })),
    edges: graph.edges.map((edge) => ({
      ...edge,
      points: edge.points.map(([x, y]) => [x + right, y + down]),
    })),
    titles: graph.titles.map(([name, x, y]) => [name, x + right, y + down]),
  };
}

/** The edges, and the names of the functions. */
function drawFlow({ edges, titles, width }: Graph, left: number): Shape[] {
  return [
    ...titles.map(([name, x, y]) => caption(name, x, y, left + width - x, "--text")),
    ...edges.map(
      ({ points }): Shape => ({ kind: "path", data: pathOf(points), stroke: "--quiet" }),
    ),
    ...edges.flatMap(({ label, points }): Shape[] =>
      label
        ? [
            {
              kind: "text",
              text: label,
              ...labelPlace(label, points[0]),
              fill: "--quiet",
              font: "label",
            },
          ]
        : [],
    ),
  ];
}

function drawEnd({ x, y, width, height, name }: GraphNode): Shape[] {
  const [box, middle] = [
    { x, y, width, height },
    { x: x + width / 2, y: y + BASELINE },
  ];
  return [
    { kind: "box", ...box, radius: height / 2, fill: "--chrome", stroke: "--border-strong" },
    { kind: "text", text: name, ...middle, fill: "--quiet", font: "label", isCentred: true },
  ];
}

function drawBlock(
  { x, y, width, height, name, mark }: GraphNode,
  lines: Line[],
  inset: number,
): Shape[] {
  const [box, change] = [{ x, y, width, height, radius: CORNER }, MARKS[mark]?.name];
  const isWhole = change === "added" || change === "removed";
  const shapes: Shape[] = [
    { kind: "box", ...box, fill: isWhole ? `--${change}-wash` : "--chrome" },
    caption(name, x + PADDING, y + 21, width / 2, "--text"),
  ];
  const news = NEWS[mark];
  if (news) {
    const place = { x: x + PADDING + (name.length + 1) * COLUMN, y: y + 21 };
    shapes.push({ kind: "text", text: news, ...place, fill: `--${change}`, font: "label" });
  }
  let top = y + HEAD;
  for (const line of lines) {
    const row = { x, y: top, width, height: line.rows.length * ROW };
    shapes.push(...washOf(line, row), ...drawLine(line, x + inset, top));
    top += row.height;
  }
  return [...shapes, { kind: "box", ...box, stroke: `--${change ?? "border-strong"}` }];
}
