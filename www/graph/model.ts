// The graphs of the result, and how their blocks answer to the selected lines.

import { computed } from "@preact/signals";
import { computedLater } from "../engine/jobs";
import { askForGraphs } from "../state/graphs";
import { answered, lastGood } from "../state/results";
import { explanation, SIDES, type Side, selection, selectLines } from "../state/selection";
import { currentTab } from "../state/work";
import type { GraphNode } from "../wasm/workbench";

/** The graphs, or why there are none. Each answer asks for them again. */
export const drawn = computedLater(async (job) =>
  currentTab.value === "graph" && answered.value && lastGood.value ? askForGraphs(job) : undefined,
);

export const graphs = computed(() =>
  drawn.value && "Ok" in drawn.value ? drawn.value.Ok : undefined,
);

export interface Block {
  side: Side;
  index: number;
  node: GraphNode;
}

const holds = ({ lines }: GraphNode, line: number) =>
  !!lines && lines[0] <= line && line <= lines[1];

/** The blocks of one side that have lines to select. */
export function blocksOf(side: Side): Block[] {
  const nodes = graphs.value?.[side].nodes ?? [];
  return nodes.flatMap((node, index) => (node.lines ? { side, index, node } : []));
}

export const selectedBlock = computed(() => {
  const selected = selection.value;
  return selected && blocksOf(selected.side).find(({ node }) => holds(node, selected.line));
});

/** The blocks that hold what the selected line became or came from. */
export const relatedBlocks = computed(() =>
  SIDES.flatMap((side) => {
    const lines = explanation.value?.[side] ?? [];
    return blocksOf(side).filter(({ node }) => lines.some((line) => holds(node, line)));
  }),
);

export function selectBlock(block: Block | undefined): void {
  const [first, last] = block?.node.lines ?? [];
  if (block && first !== undefined && last !== undefined)
    selectLines({ side: block.side, first, last });
}

/** Selects the next or previous block in program order. */
export function stepBlock(step: 1 | -1): void {
  const current = selectedBlock.value;
  const blocks = blocksOf(current?.side ?? "after");
  selectBlock(blocks[current ? blocks.findIndex(({ node }) => node === current.node) + step : 0]);
}

/** Selects the block on a side that is related to the selected one, or else stands nearest. */
export function crossTo(side: Side): void {
  const { y = 0 } = selectedBlock.value?.node ?? {};
  if (selectedBlock.value?.side === side) return;
  const byDistance = blocksOf(side).sort((a, b) => Math.abs(a.node.y - y) - Math.abs(b.node.y - y));
  selectBlock(relatedBlocks.value.find((block) => block.side === side) ?? byDistance[0]);
}
