import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { CORNER, labelPlace, NEWS, pathOf } from "../code/flow";
import { MARKS } from "../code/marks";
import { type Overlay, overlayOf, UNREACHED } from "../code/overlay";
import { walk } from "../state/analyses";
import { SIDES, type Side } from "../state/selection";
import type { Graph, GraphNode, Graphs } from "../wasm/workbench";
import { FIRST_BASELINE, LINE_HEIGHT, PADDING, rowsOf } from "./contents";
import { areAlike, type Block, relatedBlocks, selectBlock, selectedBlock } from "./model";

const HEADING_HEIGHT = 34;
const SIDE_GAP = 32;
/** Laying out SVG text is slow, so a large graph appears over several frames. */
const BLOCKS_PER_FRAME = 25;

export const blockId = ({ side, index }: Omit<Block, "node">): string => `block-${side}-${index}`;

export function sizeOf(graphs: Graphs, sides: Side[]): [number, number] {
  return [
    sides.reduce((sum, side) => sum + SIDE_GAP + graphs[side].width, -SIDE_GAP),
    HEADING_HEIGHT + Math.max(...sides.map((side) => graphs[side].height)),
  ];
}

interface Props {
  graphs: Graphs;
  sides: Side[];
  titles: string[];
  zoom: number;
}

/** The left graph depends on the input alone, so no option moves the right one. */
export function Picture({ graphs, sides, titles, zoom }: Props): JSX.Element {
  const [width, height] = sizeOf(graphs, sides);
  const drawings = useMemo(
    () => SIDES.map((side) => <Drawing key={side} side={side} graph={graphs[side]} />),
    [graphs],
  );
  return (
    <svg
      role="presentation"
      viewBox={`0 0 ${width} ${height}`}
      width={Math.floor(width * zoom)}
      height={height * zoom}
    >
      <rect class="paper" width={width} height={height} />
      {sides.map((side, place) => (
        // biome-ignore lint/a11y: its rules for roles are about HTML, and this is SVG
        <g
          key={side}
          role="group"
          aria-label={titles[SIDES.indexOf(side)]}
          transform={`translate(${place * (graphs.before.width + SIDE_GAP)} ${HEADING_HEIGHT})`}
        >
          <text class="heading" x={graphs[side].nodes[0]?.x ?? 24} y={-8}>
            {!areAlike.value && titles[SIDES.indexOf(side)]?.slice(0, 36)}
          </text>
          {drawings[SIDES.indexOf(side)]}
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
  const overlay = overlayOf(graph, side);
  const boxes = useMemo(
    () =>
      graph.nodes.map((node, index) =>
        node.isEnd ? (
          <End {...node} />
        ) : (
          <BlockBox block={{ side, index, node }} graph={graph} overlay={overlay} />
        ),
      ),
    [graph, overlay?.text, walk.value],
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

const baseline = (row: number) => FIRST_BASELINE + row * LINE_HEIGHT;

interface BoxProps {
  block: Block;
  graph: Graph;
  overlay: Overlay | undefined;
}

function BlockBox({ block, graph, overlay }: BoxProps): JSX.Element {
  const { x, y, width, height, name, mark, instructions, preview, lines } = block.node;
  const rows = useMemo(() => rowsOf(block.node, block.side), [block.node]);
  const tag = overlay?.tags.get(block.index);
  const classes = [
    "block",
    // Two kinds of colour at once could not be told apart.
    !overlay && MARKS[mark]?.name,
    overlay?.shaded.includes(block.index) && "shaded",
    tag === UNREACHED && "faint",
  ];
  const size = `${instructions || "no"} instruction${instructions === 1 ? "" : "s"}`;
  const targets = graph.edges
    .filter(({ from }) => from === block.index)
    .map(({ to }) => graph.nodes[to]?.name);
  const label = [
    name,
    NEWS[mark],
    tag,
    size,
    targets.length > 0 && `goes to ${targets.join(" or ")}`,
  ];
  return (
    <g
      id={blockId(block)}
      class={classes.filter(Boolean).join(" ")}
      role="option"
      aria-label={label.filter(Boolean).join(", ")}
      aria-selected={selectedBlock.value?.node === block.node}
      aria-disabled={!lines}
      transform={`translate(${x} ${y})`}
      onClick={() => selectBlock(block)}
    >
      <rect width={width} height={height} rx={CORNER} />
      {overlay?.outlined.includes(block.index) && (
        <rect
          class="frontier"
          x={-6}
          y={-6}
          width={width + 12}
          height={height + 12}
          rx={CORNER + 6}
        />
      )}
      <text class="block-name" x={PADDING} y={18}>
        {name}
        {(tag || (NEWS[mark] && !walk.value)) && (
          <tspan class={tag ? "tag" : "news"} dx={7}>
            {tag || NEWS[mark]}
          </tspan>
        )}
      </text>
      <text class="aside" x={width - PADDING} y={18} text-anchor="end">
        {instructions > 0 ? size : preview.length === 0 && "empty"}
      </text>
      {rows.map(({ text, line = -1, isAside }, index) => (
        <>
          <text class={isAside ? "preview more" : "preview"} x={PADDING} y={baseline(index)}>
            {text}
          </text>
          {overlay?.notes.has(line) && (
            <text class="preview level" x={width - PADDING} y={baseline(index)} text-anchor="end">
              {overlay.notes.get(line)}
            </text>
          )}
        </>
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
