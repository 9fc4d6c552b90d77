import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { CORNER, labelPlace, NEWS, pathOf } from "../code/flow";
import { MARKS } from "../code/marks";
import { SIDES, type Side } from "../state/selection";
import type { Graph, GraphNode, Graphs } from "../wasm/workbench";
import { type Block, relatedBlocks, selectBlock, selectedBlock } from "./model";

const HEADING_HEIGHT = 34;
const SIDE_GAP = 32;
const LINE_HEIGHT = 15;
/** Laying out SVG text is slow, so a large graph appears over several frames. */
const BLOCKS_PER_FRAME = 25;

export const blockId = ({ side, index }: Omit<Block, "node">): string => `block-${side}-${index}`;

export function sizeOf({ before, after }: Graphs): [number, number] {
  return [
    before.width + SIDE_GAP + after.width,
    HEADING_HEIGHT + Math.max(before.height, after.height),
  ];
}

interface Props {
  graphs: Graphs;
  titles: string[];
  zoom: number;
}

/** Both graphs. The left one depends on the input alone, so no option moves the right one. */
export function Picture({ graphs, titles, zoom }: Props): JSX.Element {
  const [width, height] = sizeOf(graphs);
  const drawings = useMemo(
    () => SIDES.map((side) => <Drawing side={side} graph={graphs[side]} />),
    [graphs],
  );
  return (
    <svg
      role="presentation"
      viewBox={`0 0 ${width} ${height}`}
      width={width * zoom}
      height={height * zoom}
    >
      <rect class="paper" width={width} height={height} />
      {SIDES.map((side, index) => (
        // biome-ignore lint/a11y: its rules for roles are about HTML, and this is SVG
        <g
          role="group"
          aria-label={titles[index]}
          transform={`translate(${index * (graphs.before.width + SIDE_GAP)} ${HEADING_HEIGHT})`}
        >
          <text class="heading" x={graphs[side].nodes[0]?.x ?? 24} y={-8}>
            {titles[index]?.slice(0, 36)}
          </text>
          {drawings[index]}
          <Rings side={side} />
        </g>
      ))}
    </svg>
  );
}

function Drawing({ side, graph }: { side: Side; graph: Graph }): JSX.Element {
  const [count, setCount] = useState(BLOCKS_PER_FRAME);
  useEffect(() => {
    if (count < graph.nodes.length) setCount(count + BLOCKS_PER_FRAME);
  }, [count, graph]);
  const boxes = useMemo(
    () =>
      graph.nodes.map((node, index) =>
        node.isEnd ? <End {...node} /> : <BlockBox block={{ side, index, node }} graph={graph} />,
      ),
    [graph],
  );
  return (
    <>
      {graph.titles.map(([name, x, y]) => (
        <text class="block-name" x={x} y={y}>
          {name}
        </text>
      ))}
      <path class="edges" d={graph.edges.map(({ points }) => pathOf(points)).join("")} />
      {graph.edges.map(
        ({ label, points }) =>
          label && (
            <text class="aside" {...labelPlace(label, points[0])}>
              {label}
            </text>
          ),
      )}
      {boxes.slice(0, count)}
    </>
  );
}

function End({ x, y, width, height, name }: GraphNode): JSX.Element {
  return (
    <g class="end">
      <rect x={x} y={y} width={width} height={height} rx={height / 2} />
      <text class="aside" x={x + width / 2} y={y + 16} text-anchor="middle">
        {name}
      </text>
    </g>
  );
}

function BlockBox({ block, graph }: { block: Block; graph: Graph }): JSX.Element {
  const { x, y, width, height, name, mark, instructions, preview, lines } = block.node;
  const size = `${instructions || "no"} instruction${instructions === 1 ? "" : "s"}`;
  const targets = graph.edges
    .filter(({ from }) => from === block.index)
    .map(({ to }) => graph.nodes[to]?.name);
  const label = [name, NEWS[mark], size, targets.length > 0 && `goes to ${targets.join(" or ")}`];
  return (
    <g
      id={blockId(block)}
      class={`block ${MARKS[mark]?.name ?? ""}`}
      role="option"
      aria-label={label.filter(Boolean).join(", ")}
      aria-selected={selectedBlock.value?.node === block.node}
      aria-disabled={!lines}
      transform={`translate(${x} ${y})`}
      onClick={() => selectBlock(block)}
    >
      <rect width={width} height={height} rx={CORNER} />
      <text class="block-name" x={9} y={18}>
        {name}
        {NEWS[mark] && (
          <tspan class="news" dx={7}>
            {NEWS[mark]}
          </tspan>
        )}
      </text>
      <text class="aside" x={width - 9} y={18} text-anchor="end">
        {instructions > 0 ? size : preview.length === 0 && "empty"}
      </text>
      {preview.map((line, index) => (
        <text
          class={line.startsWith("//") ? "preview more" : "preview"}
          x={9}
          y={35 + index * LINE_HEIGHT}
        >
          {line}
        </text>
      ))}
    </g>
  );
}

/** The selection is drawn apart from the blocks, so that it lies above them all. */
function Rings({ side }: { side: Side }): JSX.Element {
  const ring = (block: Block | undefined, kind: string) => {
    if (block?.side !== side) return null;
    const { x, y, width, height } = block.node;
    return (
      <rect
        class={`ring ${kind}`}
        x={x - 3}
        y={y - 3}
        width={width + 6}
        height={height + 6}
        rx={CORNER + 3}
      />
    );
  };
  return (
    <>
      {relatedBlocks.value.map((block) => ring(block, "related"))}
      {ring(selectedBlock.value, "selected")}
    </>
  );
}
