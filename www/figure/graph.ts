// The control-flow graph as a figure, with all the code of each block.

import { CORNER, labelPlace, NEWS, pathOf } from "../code/flow";
import { MARKS } from "../code/marks";
import { numbersOf, type Overlay, overlayOf, setOf } from "../code/overlay";
import type { Job } from "../engine/jobs";
import { showsLiveness } from "../state/analyses";
import { askForGraphs } from "../state/graphs";
import { titles } from "../state/listings";
import { SIDES, type Side } from "../state/selection";
import type { Graph, GraphNode, NodeSizes } from "../wasm/workbench";
import {
  BASELINE,
  COLUMN,
  drawLine,
  drawWords,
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

/** What a block holds: its code, and what an analysis adds above, below and beside that. */
interface Contents {
  lines: Line[];
  notes: (string | undefined)[];
  sets: [above: string[], below: string[]];
}

const inRows = (text: string): string[] => text.match(/\S.{0,60}(?= |$)|\S+/g) ?? [];

function setsOf({ live }: GraphNode): Contents["sets"] {
  if (!live || !showsLiveness.value) return [[], []];
  return [inRows(setOf("live in", live[0])), inRows(setOf("live out", live[1]))];
}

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
  const code: Record<Side, Contents[]> = { before: [], after: [] };
  const sizes: NodeSizes = { before: [], after: [] };
  for (const side of sides) {
    const overlay = overlayOf(outline.Ok[side], side);
    code[side] = outline.Ok[side].nodes.map((node) => {
      const numbers = numbersOf(node);
      const indent = sharedIndent(side, numbers);
      const style = { wrapAt: wraps ? WRAP_AT : Infinity, indent, showsChanges };
      const lines = numbers.map((number) => layOut(side, number, style));
      return {
        lines,
        notes: numbers.map((number) => overlay?.notes.get(number)),
        sets: setsOf(node),
      };
    });
    sizes[side] = code[side].map(({ lines, notes, sets }) => {
      const rows = lines.flatMap((line) => line.rows).length + sets.flat().length;
      const noted = COLUMN * Math.max(0, ...notes.map((note) => (note ? note.length + 2 : 0)));
      const width = Math.max(
        widthOf(lines) + noted,
        ...sets.flat().map((it) => it.length * COLUMN),
      );
      return [Math.ceil(inset + width + PADDING), HEAD + rows * ROW + (rows > 0 ? FOOT : 0)];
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
    const overlay = overlayOf(graph, side);
    graph.nodes.forEach((node, index) => {
      const [shown, contents] = [showsChanges ? node : { ...node, mark: " " }, code[side][index]];
      if (node.isEnd || !contents) shapes.push(...drawEnd(node));
      else shapes.push(...drawBlock(shown, contents, inset, lookOf(overlay, index)));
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

interface Look {
  isShaded: boolean;
  isOutlined: boolean;
  tag: string | undefined;
}

const lookOf = (overlay: Overlay | undefined, block: number): Look => ({
  isShaded: !!overlay?.shaded.includes(block),
  isOutlined: !!overlay?.outlined.includes(block),
  tag: overlay?.tags.get(block),
});

function drawBlock(
  { x, y, width, height, name, mark }: GraphNode,
  { lines, notes, sets }: Contents,
  inset: number,
  { isShaded, isOutlined, tag }: Look,
): Shape[] {
  const [box, change] = [{ x, y, width, height, radius: CORNER }, MARKS[mark]?.name];
  const isWhole = change === "added" || change === "removed";
  const fill = isShaded ? "--accent-wash" : isWhole ? `--${change}-wash` : "--chrome";
  const shapes: Shape[] = [
    { kind: "box", ...box, fill },
    caption(name, x + PADDING, y + 21, width / 2, "--text"),
  ];
  const news = tag || NEWS[mark];
  if (news) {
    const place = { x: x + PADDING + (name.length + 1) * COLUMN, y: y + 21 };
    const ink = tag ? "--touched" : `--${change}`;
    shapes.push({ kind: "text", text: news, ...place, fill: ink, font: "label" });
  }
  let top = y + HEAD;
  const drawSet = (rows: string[]) => {
    shapes.push(...rows.flatMap((row, at) => drawWords(row, x + inset, top + at * ROW)));
    top += rows.length * ROW;
  };
  drawSet(sets[0]);
  lines.forEach((line, at) => {
    const [row, note = ""] = [{ x, y: top, width, height: line.rows.length * ROW }, notes[at]];
    shapes.push(...washOf(line, row), ...drawLine(line, x + inset, top));
    shapes.push(...drawWords(note, x + width - PADDING - note.length * COLUMN, top, "--touched"));
    top += row.height;
  });
  drawSet(sets[1]);
  if (isOutlined) {
    const ring = { x: x - 5, y: y - 5, width: width + 10, height: height + 10, radius: CORNER + 5 };
    shapes.push({ kind: "box", ...ring, stroke: "--touched" });
  }
  const stroke = isShaded ? "--accent" : `--${change ?? "border-strong"}`;
  return [...shapes, { kind: "box", ...box, stroke }];
}
