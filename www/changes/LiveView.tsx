// One side of the result, with a bar for each value from where it is made to its last use.

import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { BAR, DOT, extentOf, LANE } from "../code/bars";
import { Code } from "../code/Code";
import { useJob } from "../engine/jobs";
import { liveSide } from "../state/analyses";
import { askForLiveRanges } from "../state/graphs";
import { comparison } from "../state/results";
import { type Side, selection } from "../state/selection";
import { Segments } from "../ui/Segments";
import { evenHeights, useViewport } from "../ui/useViewport";
import { counted } from "../ui/words";
import type { LiveListing, LiveRow } from "../wasm/workbench";
import { LivenessButton } from "./DiffTools";
import { hasChanges, lit } from "./model";
import "./live.css";

const ROW = 22;
const HEIGHTS = evenHeights(ROW);

export function LiveView(): JSX.Element {
  const side = liveSide.value;
  const shown = useJob(
    async (job) => ({ side, reply: await askForLiveRanges(job, side) }),
    [comparison.value, side],
  );
  const live = shown && "Ok" in shown.reply ? shown.reply.Ok : undefined;
  return (
    <>
      <div class="diff-head">
        <div>
          {hasChanges.value && (
            <Segments state={liveSide} labels={{ before: "Before", after: "After" }} />
          )}
          <span class="diff-title" role="status">
            {live && `At most ${counted(live.peak, "value")} live at once`}
          </span>
          <span class="tools">
            <LivenessButton />
          </span>
        </div>
      </div>
      {shown && live && <Ranges live={live} side={shown.side} />}
      {shown && "Err" in shown.reply && <p class="no-ranges">No live ranges: {shown.reply.Err}.</p>}
      {!shown && <p class="loading">Finding the live ranges…</p>}
    </>
  );
}

interface Props {
  live: LiveListing;
  side: Side;
}

function Ranges({ live, side }: Props): JSX.Element {
  const { ref, height: room, first, end, reveal } = useViewport<HTMLElement>(HEIGHTS);
  const selected = selection.value?.side === side ? selection.value.line : undefined;
  const selectedRow = live.rows.findIndex(({ line }) => line === (selected ?? -1));
  const isLit = (line = -1) => !!lit.value?.[side].has(line);
  useLayoutEffect(() => reveal(selectedRow), [selectedRow]);
  const litRow = live.rows.findIndex(({ line }) => isLit(line));
  useLayoutEffect(() => reveal(litRow), [litRow, room]);

  const bars = live.bars.filter(({ rows }) => rows[0] < end && rows[1] >= first);
  const chosen = live.bars.find(({ rows, isBorn }) => isBorn && rows[0] === selectedRow)?.name;
  const select = (line: number | undefined) => {
    selection.value = line === undefined || line === selected ? undefined : { side, line };
  };
  const move = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const lines = live.rows.flatMap(({ line }) => line ?? []);
    const next = lines[lines.indexOf(selected ?? -1) + step];
    if (next !== undefined) select(next);
  };
  const row = ({ text, line, block, live: count }: LiveRow) => (
    // biome-ignore lint/a11y: the view around it handles the keys
    <div
      class={`line ${block ? "head" : ""} ${isLit(line) ? "lit" : ""} ${line !== undefined && line === selected ? "selected" : ""}`}
      data-side={side}
      data-line={line}
      onClick={() => select(line)}
    >
      <span class={count === live.peak ? "count peak" : "count"}>{count}</span>
      {block ? (
        <span>
          <b>{block}</b> {text}
        </span>
      ) : (
        <span class="text">
          <Code text={text} />
        </span>
      )}
    </div>
  );
  const [width, height] = [(live.lanes + 1) * LANE, live.rows.length * ROW];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys select in it
    <section class="diff live" aria-label="Live ranges" tabIndex={0} ref={ref} onKeyDown={move}>
      <div
        style={{ height: `${height}px`, paddingTop: `${first * ROW}px`, "--bars": `${width}px` }}
      >
        {live.rows.slice(first, end).map(row)}
        <svg width={width} height={height} aria-hidden="true">
          {bars.map((bar) => {
            const { x, top, bottom } = extentOf(bar, ROW);
            return (
              <g class={bar.name === chosen ? "chosen" : ""} data-value={bar.name}>
                <title>{bar.name}</title>
                <rect x={x - BAR / 2} y={top} width={BAR} height={bottom - top} />
                {bar.isBorn && <circle cx={x} cy={top} r={DOT} />}
              </g>
            );
          })}
        </svg>
      </div>
    </section>
  );
}
