import type { JSX } from "preact";
import { useCallback, useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { MAX_COLUMNS } from "../code/Code";
import { hasLine, NONE, type Row } from "../code/rows";
import { isNarrow, wrapsLines } from "../state/appearance";
import { isPlain, listings } from "../state/listings";
import { comparison } from "../state/results";
import { SIDES, selection } from "../state/selection";
import { TOUCH_SIZE } from "../ui/Buttons";
import { useViewport } from "../ui/useViewport";
import { counted } from "../ui/words";
import { copyInMesaForm } from "./copying";
import { Caption, DiffLine } from "./DiffRow";
import {
  columnsIn,
  heightsOf,
  type Metrics,
  topOfCaption,
  wrapped,
  wrappedCaption,
} from "./heights";
import {
  extendToRow,
  isCramped,
  isUnified,
  lit,
  litOnView,
  openFolds,
  rows,
  selectedRow,
  selectRow,
} from "./model";
import { useOpening } from "./opening";

const MIN_WIDTH_FOR_TWO_SIDES = 760;
/** The plain form's lines are short, so its letters can be larger. */
const [SMALL_TYPE, PLAIN_TYPE] = [
  { fontSize: 12, lineHeight: 20 },
  { fontSize: 14, lineHeight: 22 },
];

/** Both sides are in one scrolling element, so they cannot drift apart. */
export function DiffView(): JSX.Element {
  const { before, after } = listings.value;
  const digits = String(Math.max(before.length, after.length)).length;
  const [room, setRoom] = useState(0);
  const { fontSize, lineHeight } = isPlain.value && !isNarrow.value ? PLAIN_TYPE : SMALL_TYPE;
  const sides = isUnified.value ? 1 : 2;
  const numbers = isPlain.value ? 0 : isUnified.value && !isNarrow.value ? 2 : 1;
  const wraps = wrapsLines.value || isPlain.value;
  const columns = wraps ? columnsIn(room / sides, fontSize, numbers, digits) : undefined;
  const foldHeight = isNarrow.value ? TOUCH_SIZE : lineHeight;
  const metrics: Metrics = { fontSize, lineHeight, foldHeight, width: room, columns };
  const heights = useMemo(
    () => heightsOf(rows.value, metrics),
    [rows.value, ...Object.values(metrics)],
  );
  const { ref, width, height, left, first, end, reveal } = useViewport<HTMLElement>(heights);
  const effect = comparison.value?.optionEffect;

  useEffect(copyInMesaForm, []);
  useLayoutEffect(() => {
    if (width === 0) return;
    isCramped.value = width < MIN_WIDTH_FOR_TWO_SIDES;
    setRoom(width);
  }, [width]);
  const stayPut = useOpening(ref, heights, height);
  useLayoutEffect(() => reveal(selectedRow.value), [selection.value, columns, height]);
  useLayoutEffect(() => {
    if (effect) reveal(rows.value.indexOf("after", effect.lines[0] ?? NONE));
  }, [effect]);
  useLayoutEffect(() => {
    // A line that has just been pinned stays where it is.
    if (selection.value) return;
    const shown = SIDES.flatMap((side) =>
      litOnView(side).map((line) => rows.value.indexOf(side, line)),
    );
    const inOrder = shown.filter((row) => row !== NONE).sort((a, b) => a - b);
    reveal(inOrder.at(0) ?? NONE, inOrder.at(-1));
  }, [lit.value, columns, width, height]);

  const wrap = useCallback((text: string) => wrapped(text, columns), [columns]);
  const openFold = (row: Row) => {
    // The button goes, and the focus must stay in the view.
    ref.current?.focus({ preventScroll: true });
    stayPut();
    openFolds([row]);
  };
  const heightOf = (index: number, length = 1) =>
    heights.topOf(index + length) - heights.topOf(index);
  const contents = (row: Row) => {
    if (row.fold) {
      return (
        <button type="button" class="fold" onClick={() => openFold(row)}>
          {counted(row.fold.rows, "unchanged line")}
        </button>
      );
    }
    const only = row.after === NONE ? "before" : "after";
    const shown = isUnified.value ? ([only] as const) : SIDES;
    return hasLine(row) && shown.map((side) => <DiffLine row={row} side={side} wrap={wrap} />);
  };
  const caption = (row: Row, index: number) => {
    if (!row.caption) return null;
    const [{ beside }, top] = [row.caption, topOfCaption(row, metrics)];
    const style = beside && { top: `${top}px`, height: `${heightOf(index, beside.rows) - top}px` };
    return (
      <Caption text={wrappedCaption(row.caption, metrics)} side={beside?.side} style={style} />
    );
  };

  const longest = Math.min(MAX_COLUMNS, Math.max(before.columns, after.columns)) + 2 * digits + 8;
  const style = {
    height: `${heights.topOf(rows.value.length)}px`,
    // Wide enough for the longest line to scroll to its end within its own half.
    width: wraps ? "100%" : `calc(${longest}ch + ${isUnified.value ? 0 : width / 2}px)`,
    fontSize: `${fontSize}px`,
    "--row": `${lineHeight}px`,
    "--columns": columns,
    "--digits": digits,
    "--scrolled": `${-left}px`,
  };
  const classes = ["diff", wraps && "wrapped", isPlain.value && "plain", sides < 2 && "unified"];
  return (
    <section
      class={classes.filter(Boolean).join(" ")}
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
            <div
              class="row"
              key={first + offset}
              style={{ height: `${heightOf(first + offset)}px` }}
            >
              {contents(row)}
              {caption(row, first + offset)}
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
    // With nothing selected, these do what they do elsewhere.
    ArrowLeft: row !== NONE && (() => selectRow(row, "before")),
    ArrowRight: row !== NONE && (() => selectRow(row, "after")),
    Escape:
      !!selection.value &&
      (() => {
        selection.value = undefined;
      }),
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
