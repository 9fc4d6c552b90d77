// One row of the diff: its lines, and its caption if a group starts there.

import { computed } from "@preact/signals";
import type { CSSProperties, JSX } from "preact";
import { Code } from "../code/Code";
import { MARKS, signInOneColumn } from "../code/marks";
import { NONE, type Row } from "../code/rows";
import { listings } from "../state/listings";
import { comparison } from "../state/results";
import { explanation, isSelected, type Side, selection } from "../state/selection";
import { Message } from "../ui/Message";
import { extendToRow, isUnified, lit, rows } from "./model";

const marked = computed(() => ({
  before: new Set(explanation.value?.before),
  after: new Set(explanation.value?.after),
  touched: new Set(comparison.value?.optionEffect?.lines),
}));

interface LineProps {
  row: Row;
  side: Side;
  wrap: (text: string) => string;
}

export function DiffLine({ row, side, wrap }: LineProps): JSX.Element {
  const number = row[side];
  if (number === NONE) return <div class="line absent" />;
  const listing = listings.value[side];
  const mark = MARKS[listing.marks[number] ?? " "];
  const classes = [
    "line",
    mark?.name,
    marked.value[side].has(number) && "related",
    lit.value?.[side].has(number) && "lit",
    isSelected(side, number) && "selected",
    isSelected(side, number - 1) && "joins-above",
    isSelected(side, number + 1) && "joins-below",
    side === "after" && marked.value.touched.has(number) && "touched",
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
      {!listing.isPlain && (
        <>
          {isUnified.value && <span class="number wide-only">{row.before + 1 || ""}</span>}
          <span class="number">{(isUnified.value ? row.after : number) + 1 || ""}</span>
        </>
      )}
      <span class="sign" title={mark?.name}>
        {mark && (isUnified.value ? signInOneColumn(mark, side) : mark.sign)}
      </span>
      <span class="text">
        <Code text={listing.line(number)} wrap={wrap} highlights={listing.highlights(number)} />
      </span>
    </div>
  );
}

interface CaptionProps {
  text: string;
  /** The side that it stands in, unless it has a row of its own. */
  side: Side | undefined;
  style?: CSSProperties | undefined;
}

/** A reason may start with a few words that sum it up, as in "reserve 12 bytes: …". */
export function Caption({ text, side, style }: CaptionProps): JSX.Element {
  const lead = text.match(/^[^:?`]{1,28}[:?](?=\s)/)?.[0] ?? "";
  return (
    <p class="caption" data-beside={side} style={style}>
      {lead && <b>{lead}</b>}
      <Message text={text.slice(lead.length)} />
    </p>
  );
}
