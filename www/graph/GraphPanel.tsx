import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Inspector } from "../code/Inspector";
import { GRAPH_ENGINE_FAILED } from "../state/graphs";
import { titles } from "../state/listings";
import { isStale, refresh } from "../state/results";
import { selectedLines, selection } from "../state/selection";
import { setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { scrollTo } from "../ui/scroll";
import type { Graphs } from "../wasm/workbench";
import { BlockCode } from "./BlockCode";
import { crossTo, drawn, selectedBlock, stepBlock } from "./model";
import { blockId, Picture, sizeOf } from "./Picture";
import "./editorLink";
import "./graph.css";

const [MIN_ZOOM, MAX_ZOOM, ZOOM_STEP] = [0.2, 2.5, 1.25];
/** Any smaller, and the text could not be read at first sight. */
const MIN_FIRST_ZOOM = 0.7;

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
  const canvas = useRef<HTMLDivElement>(null);
  const zoom = useSignal(1);
  const zoomBy = (factor: number) => {
    zoom.value = Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom.value * factor));
  };
  // It is fitted only once, so that later changes leave the picture where it is.
  useLayoutEffect(() => {
    const room = canvas.current?.clientWidth ?? 0;
    if (room > 0) zoom.value = Math.min(1, Math.max(MIN_FIRST_ZOOM, room / sizeOf(graphs)[0]));
  }, []);

  const selected = selectedBlock.value;
  const selectedId = selected && blockId(selected);
  useLayoutEffect(() => {
    scrollTo(canvas.current?.querySelector(".ring.selected"), 12);
  }, [selectedId]);

  const actions: Record<string, () => void> = {
    ArrowDown: () => stepBlock(1),
    ArrowUp: () => stepBlock(-1),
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
      <div class="graph">
        <div
          class="graph-canvas"
          ref={canvas}
          role="listbox"
          aria-label="Control-flow graph"
          aria-activedescendant={selectedId}
          tabIndex={0}
          onKeyDown={onKeyDown}
        >
          <Picture graphs={graphs} titles={titles.value} zoom={zoom.value} />
        </div>
        <div class="graph-tools">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoomBy(1 / ZOOM_STEP)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoomBy(ZOOM_STEP)} />
        </div>
      </div>
      {selected && <BlockCode key={selectedId} {...selected} />}
      {selected && selectedLines.value?.first === selectedLines.value?.last && <Inspector />}
    </>
  );
}

function showInChanges(): void {
  setView({ tab: "changes" });
  focusSoon(() => document.querySelector<HTMLElement>(".diff"));
}
