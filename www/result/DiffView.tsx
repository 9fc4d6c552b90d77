import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { useViewport } from "../shell/useViewport";
import { comparison } from "../state/results";
import { explanation, isSelected, litLines, SIDES, type Side, selection } from "../state/selection";
import { Code, MAX_COLUMNS } from "./Code";
import { MARKS } from "./marks";
import {
  extendToRow,
  isCramped,
  isUnified,
  listings,
  openFolds,
  rows,
  selectedRow,
  selectRow,
} from "./model";
import { NONE, type Row } from "./rows";

const ROW_HEIGHT = 20;
const MIN_WIDTH_FOR_TWO_SIDES = 760;

/** Both sides are in one scrolling element, so they cannot drift apart. */
export function DiffView(): JSX.Element {
  const { ref, width, left, first, end, reveal } = useViewport<HTMLElement>(ROW_HEIGHT);
  const { before, after } = listings.value;
  const effect = comparison.value?.optionEffect;
  const sets = useComputed(() => ({
    before: new Set(explanation.value?.before),
    after: new Set(explanation.value?.after),
    touched: new Set(comparison.value?.optionEffect?.lines),
  })).value;

  useLayoutEffect(() => {
    if (width > 0) isCramped.value = width < MIN_WIDTH_FOR_TWO_SIDES;
  }, [width]);
  useLayoutEffect(() => reveal(selectedRow.value), [selection.value]);
  useLayoutEffect(() => {
    if (effect) reveal(rows.value.indexOf("after", effect.lines[0] ?? NONE));
  }, [effect]);
  const lit = litLines.value;
  useLayoutEffect(() => {
    if (!lit) return;
    const shown = SIDES.flatMap((side) =>
      [...lit[side]].map((line) => rows.value.indexOf(side, line)),
    );
    const inOrder = shown.filter((row) => row !== NONE).sort((a, b) => a - b);
    reveal(inOrder.at(-1) ?? NONE);
    reveal(inOrder.at(0) ?? NONE);
  }, [lit, width]);

  const line = (row: Row, side: Side) => {
    const number = row[side];
    if (number === NONE) return <div class="line absent" />;
    const listing = listings.value[side];
    const mark = MARKS[listing.marks[number] ?? " "];

    const classes = [
      "line",
      mark?.name,
      sets[side].has(number) && "related",
      lit?.[side].has(number) && "lit",
      isSelected(side, number) && "selected",
      isSelected(side, number - 1) && "joins-above",
      isSelected(side, number + 1) && "joins-below",
      side === "after" && sets.touched.has(number) && "touched",
    ];
    const select = ({ shiftKey }: MouseEvent) => {
      const { side: oldSide, line, anchor = line } = selection.value ?? {};
      if (shiftKey && oldSide) return extendToRow(rows.value.indexOf(side, number));
      const isOnlyLine = oldSide === side && line === number && anchor === number;
      selection.value = isOnlyLine ? undefined : { side, line: number };
    };
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the view around it handles the keys
      // biome-ignore lint/a11y/noStaticElementInteractions: likewise
      <div
        class={classes.filter(Boolean).join(" ")}
        data-side={side}
        data-line={number}
        onClick={select}
      >
        {isUnified.value && <span class="number wide-only">{row.before + 1 || ""}</span>}
        <span class="number">{(isUnified.value ? row.after : number) + 1 || ""}</span>
        <span class="sign" title={mark?.name}>
          {mark?.sign}
        </span>
        <span class="text">
          <Code text={listing.line(number)} highlights={listing.highlights(number)} />
        </span>
      </div>
    );
  };

  const digits = String(Math.max(before.length, after.length)).length;
  const columns = Math.min(MAX_COLUMNS, Math.max(before.columns, after.columns)) + 2 * digits + 8;
  const style = {
    height: `${rows.value.length * ROW_HEIGHT}px`,
    // Wide enough for the longest line to scroll to its end within its own half.
    width: `calc(${columns}ch + ${isUnified.value ? 0 : width / 2}px)`,
    "--row": `${ROW_HEIGHT}px`,
    "--digits": digits,
    "--scrolled": `${-left}px`,
  };
  return (
    <section
      class="diff"
      aria-label="Before and after"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys select in it
      tabIndex={0}
      ref={ref}
      onKeyDown={moveSelection}
      // Shift and a click select lines here, and not the text between two clicks.
      onMouseDown={(event) => event.shiftKey && getSelection()?.removeAllRanges()}
    >
      <div class="diff-canvas" style={style}>
        <div
          class="diff-rows"
          style={{ width: `${width}px`, paddingTop: `${first * ROW_HEIGHT}px` }}
        >
          {rows.value.slice(first, end).map((row, offset) => (
            <div class="row" key={first + offset}>
              {row.folded ? (
                <button type="button" class="fold" onClick={() => openFolds([row])}>
                  {row.folded.toLocaleString("en")} unchanged lines
                </button>
              ) : isUnified.value ? (
                line(row, row.after === NONE ? "before" : "after")
              ) : (
                [line(row, "before"), line(row, "after")]
              )}
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}

function moveSelection(event: KeyboardEvent): void {
  const [row, side] = [selectedRow.value, selection.value?.side ?? "after"];
  const go = (index: number) =>
    event.shiftKey && selection.value ? extendToRow(index) : selectRow(index, side);
  const actions: Record<string, (() => void) | false> = {
    ArrowDown: () => go(row + 1),
    ArrowUp: () => go(row - 1),
    // With nothing selected, these two scroll as usual.
    ArrowLeft: row !== NONE && (() => selectRow(row, "before")),
    ArrowRight: row !== NONE && (() => selectRow(row, "after")),
    Escape: () => {
      selection.value = undefined;
    },
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
