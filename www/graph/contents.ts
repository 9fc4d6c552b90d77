// What a block shows of its code, and the room that it then needs.

import { computed } from "@preact/signals";
import { numbersOf, setOf } from "../code/overlay";
import { showsLiveness, showsWholeCode, walk } from "../state/analyses";
import { listings } from "../state/listings";
import type { Side } from "../state/selection";
import type { Graph, GraphNode } from "../wasm/workbench";

export interface Row {
  text: string;
  /** Of the line that starts in it. */
  line?: number | undefined;
  isAside?: boolean;
}

/** In pixels, as in graph.css. */
export const [PADDING, FIRST_BASELINE, LINE_HEIGHT] = [9, 35, 15];
const CHARACTER_WIDTH = 6.6;
const [WRAP_AT, NOTE_COLUMNS] = [72, 12];
/** A browser is slow to lay out SVG text. The listing has the rest. */
const MOST_LINES = 300;

const hasNotes = computed(() => !!walk.value && walk.value.variable === undefined);

/** It is `undefined` for the previews, which all have one size. */
export const detail = computed(() =>
  showsWholeCode.value || showsLiveness.value || hasNotes.value
    ? JSON.stringify([showsLiveness.value, hasNotes.value])
    : undefined,
);

function wrapped({ text, ...row }: Row): Row[] {
  const parts = text.match(new RegExp(`.{1,${WRAP_AT}}(?= |$)|.{${WRAP_AT}}`, "gu")) ?? [];
  return parts.map((part, at) =>
    at === 0 ? { ...row, text: part } : { ...row, text: `\u00a0\u00a0${part}`, line: undefined },
  );
}

export function rowsOf(node: GraphNode, side: Side): Row[] {
  if (!detail.value) return node.preview.map((text) => ({ text, isAside: text.startsWith("//") }));
  const numbers = numbersOf(node);
  const rows = numbers.slice(0, MOST_LINES).map((line): Row => {
    const text = listings.value[side].line(line).slice(0, 20 * WRAP_AT);
    return { text: text.trim().replace(/ +/g, " ").replace(/ \{$/, ""), line };
  });
  if (numbers.length > MOST_LINES)
    rows.push({ text: `// ${numbers.length - MOST_LINES} more`, isAside: true });
  if (showsLiveness.value && node.live) {
    rows.unshift({ text: setOf("live in", node.live[0]), isAside: true });
    rows.push({ text: setOf("live out", node.live[1]), isAside: true });
  }
  return rows.flatMap(wrapped);
}

export function sizesOf({ nodes }: Graph, side: Side): [number, number][] {
  return nodes.map((node) => {
    const rows = rowsOf(node, side);
    const columns = Math.max(0, ...rows.map(({ text }) => text.length));
    const width = (columns + (hasNotes.value ? NOTE_COLUMNS : 0)) * CHARACTER_WIDTH;
    return [Math.ceil(width) + 2 * PADDING, FIRST_BASELINE - 7 + rows.length * LINE_HEIGHT];
  });
}
