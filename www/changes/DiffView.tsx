import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useCallback, useLayoutEffect, useMemo } from "preact/hooks";
import { Code, MAX_COLUMNS } from "../code/Code";
import { MARKS } from "../code/marks";
import { NONE, type Row } from "../code/rows";
import { isNarrow, wrapsLines } from "../state/appearance";
import { listings } from "../state/listings";
import { comparison } from "../state/results";
import { explanation, isSelected, litLines, SIDES, type Side, selection } from "../state/selection";
import { linesOfCursor } from "../state/source";
import { TOUCH_SIZE } from "../ui/Buttons";
import { useViewport } from "../ui/useViewport";
import { counted } from "../ui/words";
import { columnsIn, heightsOf, LINE_HEIGHT, wrapped } from "./heights";
import {
  extendToRow,
  isCramped,
  isUnified,
  openFolds,
  rows,
  selectedRow,
  selectRow,
} from "./model";

const MIN_WIDTH_FOR_TWO_SIDES = 760;

/** Both sides are in one scrolling element, so they cannot drift apart. */
export function DiffView(): JSX.Element {
  const { before, after } = listings.value;
  const digits = String(Math.max(before.length, after.length)).length;
  const room = useSignal(0);
  const [sides, numbers] = isUnified.value ? [1, isNarrow.value ? 1 : 2] : [2, 1];
  const wrapAt = wrapsLines.value ? columnsIn(room.value / sides, numbers, digits) : undefined;
  const foldHeight = isNarrow.value ? TOUCH_SIZE : LINE_HEIGHT;
  const heights = useMemo(
    () => heightsOf(rows.value, wrapAt, foldHeight),
    [rows.value, wrapAt, foldHeight],
  );
  const { ref, width, height, left, first, end, reveal } = useViewport<HTMLElement>(heights);
  const effect = comparison.value?.optionEffect;
  const sets = useComputed(() => ({
    before: new Set(explanation.value?.before),
    after: new Set(explanation.value?.after),
    touched: new Set(comparison.value?.optionEffect?.lines),
  })).value;

  useLayoutEffect(() => {
    if (width === 0) return;
    isCramped.value = width < MIN_WIDTH_FOR_TWO_SIDES;
    room.value = width;
  }, [width]);
  useLayoutEffect(() => reveal(selectedRow.value), [selection.value, wrapAt]);
  useLayoutEffect(() => {
    if (effect) reveal(rows.value.indexOf("after", effect.lines[0] ?? NONE));
  }, [effect]);
  const lit = linesOfCursor.value ?? litLines.value;
  useLayoutEffect(() => {
    if (!lit) return;
    const shown = SIDES.flatMap((side) =>
      [...lit[side]].map((line) => rows.value.indexOf(side, line)),
    );
    const inOrder = shown.filter((row) => row !== NONE).sort((a, b) => a - b);
    reveal(inOrder.at(0) ?? NONE, inOrder.at(-1));
  }, [lit, wrapAt, width, height]);

  const wrap = useCallback((text: string) => wrapped(text, wrapAt), [wrapAt]);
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
          <Code text={listing.line(number)} wrap={wrap} highlights={listing.highlights(number)} />
        </span>
      </div>
    );
  };

  const openFold = (row: Row) => {
    // The button goes, and the focus must stay in the view.
    ref.current?.focus({ preventScroll: true });
    openFolds([row]);
  };
  const columns = Math.min(MAX_COLUMNS, Math.max(before.columns, after.columns)) + 2 * digits + 8;
  const style = {
    height: `${heights.topOf(rows.value.length)}px`,
    // Wide enough for the longest line to scroll to its end within its own half.
    width: wrapAt ? "100%" : `calc(${columns}ch + ${isUnified.value ? 0 : width / 2}px)`,
    "--row": `${LINE_HEIGHT}px`,
    "--columns": wrapAt,
    "--digits": digits,
    "--scrolled": `${-left}px`,
  };
  return (
    <section
      class={`diff ${wrapAt ? "wrapped" : ""}`}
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
          style={{ width: `${width}px`, paddingTop: `${heights.topOf(first)}px` }}
        >
          {rows.value.slice(first, end).map((row, offset) => (
            <div class="row" key={first + offset}>
              {row.folded ? (
                <button type="button" class="fold" onClick={() => openFold(row)}>
                  {counted(row.folded, "unchanged line")}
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
