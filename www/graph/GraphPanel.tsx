import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Inspector } from "../code/Inspector";
import { walkIn } from "../code/overlay";
import { walk } from "../state/analyses";
import { GRAPH_ENGINE_FAILED } from "../state/graphs";
import { titles } from "../state/listings";
import { isStale, refresh } from "../state/results";
import { SIDES, type Side, selectedLines, selection } from "../state/selection";
import { setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { scrollTo } from "../ui/scroll";
import { evenHeights, useViewport } from "../ui/useViewport";
import type { Graphs } from "../wasm/workbench";
import { AnalysisBar, type Sides } from "./AnalysisBar";
import { BlockCode } from "./BlockCode";
import { detail } from "./contents";
import { areAlike, crossTo, drawn, selectedBlock, stepBlock } from "./model";
import { blockId, Picture, sizeOf } from "./Picture";
import "./editorLink";
import "./graph.css";

const [MIN_ZOOM, MAX_ZOOM, ZOOM_STEP] = [0.2, 2.5, 1.25];
/** If both sides would have to be smaller than this, one is shown at a time. */
const READABLE_ZOOM = 0.7;
const NO_ROWS = evenHeights(1);

export function GraphPanel(): JSX.Element | null {
  if (!drawn.value) return isStale.value ? null : <p class="loading">Drawing the graph…</p>;
  if ("Ok" in drawn.value) return <GraphView graphs={drawn.value.Ok} />;
  return (
    <p class="no-graph" role="status">
      No graph: {drawn.value.Err}.{" "}
      {drawn.value.Err === GRAPH_ENGINE_FAILED ? (
        <button type="button" class="link" onClick={refresh}>
          Try again
        </button>
      ) : (
        "Paste the part that matters: a fragment has a graph too."
      )}
    </p>
  );
}

function GraphView({ graphs }: { graphs: Graphs }): JSX.Element {
  const { ref: canvas, width: room } = useViewport<HTMLDivElement>(NO_ROWS);
  const [chosenSides, chosenZoom] = [useSignal<Sides>(), useSignal<number>()];
  const selected = selectedBlock.value;
  const walked = SIDES.find((side) => walkIn(graphs[side], side));
  const fitting = (sides: Side[]) => Math.min(1, room / sizeOf(graphs, sides)[0]);
  const usual = (): Sides => {
    if (areAlike.value) return selected?.side ?? "before";
    const fitsBoth = room === 0 || fitting(SIDES) >= READABLE_ZOOM;
    return chosenSides.value ?? (fitsBoth ? "both" : (selected?.side ?? "after"));
  };
  const onView = walked ?? usual();
  const sides = onView === "both" ? SIDES : [onView];
  // Until someone zooms, all that is on view fits the width.
  const zoom = chosenZoom.value ?? fitting(sides);
  const zoomBy = (factor: number) => {
    chosenZoom.value = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom * factor));
  };
  const choice = {
    get value() {
      return onView;
    },
    set value(next: Sides) {
      [chosenSides.value, chosenZoom.value] = [next, undefined];
    },
  };
  useLayoutEffect(() => {
    if (walked) scrollTo(canvas.current?.querySelector(".block.shaded"), 12);
  }, [walk.value]);

  const selectedId = selected && blockId(selected);
  useLayoutEffect(() => {
    scrollTo(canvas.current?.querySelector(".ring.selected"), 12);
  }, [selectedId]);

  const actions: Record<string, () => void> = {
    ArrowDown: () => stepBlock(1, sides.at(-1) ?? "after"),
    ArrowUp: () => stepBlock(-1, sides.at(-1) ?? "after"),
    ArrowLeft: () => crossTo("before"),
    ArrowRight: () => crossTo("after"),
    Enter: showInChanges,
    Escape: () => {
      selection.value = undefined;
    },
    "+": () => zoomBy(ZOOM_STEP),
    "-": () => zoomBy(1 / ZOOM_STEP),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = !event.ctrlKey && !event.metaKey && !event.altKey && actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  return (
    <>
      <AnalysisBar graphs={graphs} sides={choice} />
      <div class="graph">
        <div
          class="graph-canvas"
          ref={canvas}
          role="listbox"
          aria-label="Control-flow graph"
          aria-activedescendant={selected && sides.includes(selected.side) ? selectedId : undefined}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <Picture graphs={graphs} sides={sides} titles={titles.value} zoom={zoom} />
        </div>
        <div class="graph-tools">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        </div>
      </div>
      {selected && !detail.value && <BlockCode key={selectedId} {...selected} />}
      {selected && selectedLines.value?.first === selectedLines.value?.last && <Inspector />}
    </>
  );
}

function showInChanges(): void {
  setView({ tab: "changes" });
  focusSoon(() => document.querySelector<HTMLElement>(".diff"));
}
