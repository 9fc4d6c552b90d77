// What an analysis adds to a graph, on the page and in a figure.

import { walk } from "../state/analyses";
import { type Side, selection } from "../state/selection";
import type { Graph, GraphNode, Walk } from "../wasm/workbench";

/** Blocks go by their positions among the nodes. */
export interface Overlay {
  /** What it shows, in a sentence or two. */
  text: string;
  shaded: number[];
  outlined: number[];
  tags: Map<number, string>;
  /** By the lines of their values. */
  notes: Map<number, string>;
}

/** As in walk.rs. */
export const UNREACHED = "not reached";

export const holds = ({ lines }: GraphNode, line: number): boolean =>
  !!lines && lines[0] <= line && line <= lines[1];

export const numbersOf = ({ code }: GraphNode): number[] =>
  code.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at));

export const setOf = (title: string, names: string[]): string =>
  `${title}: ${names.join(", ") || "none"}`;

export const walkIn = (graph: Graph, side: Side): Walk | undefined =>
  graph.walks.find(({ variable }) => walk.value?.side === side && variable === walk.value.variable);

export function overlayOf(graph: Graph, side: Side): Overlay | undefined {
  const steps = walkIn(graph, side)?.steps.slice(0, (walk.value?.step ?? 0) + 1);
  return steps ? ofSteps(steps) : ofSelection(graph, side);
}

function ofSteps(steps: Walk["steps"]): Overlay | undefined {
  const last = steps.at(-1);
  return (
    last && {
      text: last.text,
      shaded: last.block === undefined ? [] : [last.block],
      outlined: last.outlined,
      tags: new Map(steps.flatMap(({ tags }) => tags)),
      notes: new Map(steps.flatMap(({ notes }) => notes)),
    }
  );
}

const LIST = new Intl.ListFormat("en-GB");

function ofSelection({ nodes }: Graph, side: Side): Overlay | undefined {
  const line = selection.value?.side === side ? selection.value.line : undefined;
  const node = nodes.find((candidate) => line !== undefined && holds(candidate, line));
  if (!node) return undefined;
  const { name, dominates, frontier } = node;
  const list = (blocks: number[]) => LIST.format(blocks.map((block) => nodes[block]?.name ?? ""));
  const others = dominates.filter((block) => nodes[block] !== node);
  const dominated = others.length > 8 ? `${others.length} others` : list(others);
  const text = [
    others.length > 0
      ? `${name} dominates ${dominated}, shaded.`
      : `${name} dominates only itself.`,
    frontier.length > 0 ? `Its frontier is ${list(frontier)}, outlined.` : "It has no frontier.",
  ];
  return {
    text: dominates.length > 0 ? text.join(" ") : `No path reaches ${name}.`,
    shaded: dominates,
    outlined: frontier,
    tags: new Map(),
    notes: new Map(),
  };
}
