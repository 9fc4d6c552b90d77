// The selected line of the result, and what the engine says about it.

import { effect, signal } from "@preact/signals";
import { ask } from "../engine/client";
import type { Comparison, Explanation } from "../wasm/nirlab";
import { comparison } from "./results";

export type Side = "before" | "after";

export interface Selection {
  side: Side;
  line: number;
}

export const selection = signal<Selection>();
export const explanation = signal<Explanation>();

// A selection means a line of one result, so it goes when another result comes.
let previous: Comparison | undefined;
effect(() => {
  const current = comparison.value;
  const isSame = (side: Side) => current?.[side].text === previous?.[side].text;
  if (!isSame("before") || !isSame("after")) selection.value = undefined;
  previous = current;
});

effect(() => {
  const selected = selection.value;
  if (!selected) {
    explanation.value = undefined;
    return;
  }
  void ask((api) => api.explain(selected.side === "after", selected.line)).then((answer) => {
    if (selection.value === selected) explanation.value = answer;
  });
});
