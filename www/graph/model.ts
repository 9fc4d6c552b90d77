// The graphs of the result, and how their blocks answer to the selected lines.

import { computed, effect } from "@preact/signals";
import { holds } from "../code/overlay";
import { computedLater } from "../engine/jobs";
import { wantedBlock } from "../state/analyses";
import { askForGraphs } from "../state/graphs";
import { answered, comparison, lastGood } from "../state/results";
import { explanation, SIDES, type Side, selection, selectLines } from "../state/selection";
import { currentTab, work } from "../state/work";
import type { GraphNode } from "../wasm/workbench";
import { detail, sizesOf } from "./contents";

/** The graphs, or why there are none. Each answer asks for them again. */
export const drawn = computedLater(async (job) => {
  const needsSizes = detail.value;
  if (currentTab.value !== "graph" || !answered.value || !lastGood.value) return undefined;
  const outline = await askForGraphs(job);
  if (!needsSizes || "Err" in outline) return outline;
  const { before, after } = outline.Ok;
  return askForGraphs(job, { before: sizesOf(before, "before"), after: sizesOf(after, "after") });
});

/** Then one graph is enough. */
export const areAlike = computed(
  () => comparison.value?.before.text === comparison.value?.after.text,
);

export const graphs = computed(() =>
  drawn.value && "Ok" in drawn.value ? drawn.value.Ok : undefined,
);

export interface Block {
  side: Side;
  index: number;
  node: GraphNode;
}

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

/** Selects the next or previous block in program order or, if none is selected, the first of a side. */
export function stepBlock(step: 1 | -1, first: Side): void {
  const current = selectedBlock.value;
  const blocks = blocksOf(current?.side ?? first);
  selectBlock(blocks[current ? blocks.findIndex(({ node }) => node === current.node) + step : 0]);
}

/** Selects the block on a side that is related to the selected one, or else stands nearest. */
export function crossTo(side: Side): void {
  const { y = 0 } = selectedBlock.value?.node ?? {};
  if (selectedBlock.value?.side === side) return;
  const byDistance = blocksOf(side).sort((a, b) => Math.abs(a.node.y - y) - Math.abs(b.node.y - y));
  selectBlock(relatedBlocks.value.find((block) => block.side === side) ?? byDistance[0]);
}

// It is selected anew in each graph of this input, since a result that arrives late clears the selection.
effect(() => {
  const blocks = blocksOf(areAlike.value ? "before" : "after");
  const wanted = blocks.find(({ node }) => node.name === wantedBlock.value);
  if (wanted && lastGood.peek()?.work.input === work.peek().input) selectBlock(wanted);
});
