// What the editor and the other panels tell each other about the text.

import { computed, signal } from "@preact/signals";
import type { Problem, TextRange } from "../wasm/nirlab";
import type { Fix } from "../wasm/workbench";
import { showInput } from "./appearance";
import { answered, outline } from "./results";

/** What there is to say about the text itself. An empty one is no mistake. */
export const inputProblems = computed<Problem[]>(() => {
  const last = answered.value;
  if (!last || !/\S/.test(last.work.input)) return [];
  return [last.answer.problems, outline.value?.problem ?? []].flat();
});

/** A quick fix, ready to apply. */
export interface Offer extends Fix {
  apply: () => void;
}

export const offers = signal<Offer[]>([]);

export function offersFor({ message, place }: Problem): Offer[] {
  return offers.value.filter((offer) => offer.message === message && offer.from === place?.from);
}

export type Stretch = Pick<TextRange, "from" | "to">;

/** What the editor was last asked to select. */
export const revealed = signal<Stretch>();
/** What the editor lights up. */
export const litStretch = signal<Stretch>();
/** The line that someone last put the cursor in. */
export const cursorLine = signal<Stretch & { number: number }>();
/** Undo in the editor does not reach back past a change of this. */
export const undoScope = signal("");

/** Shows the editor, and puts the cursor there. */
export function reveal({ from, to }: Stretch): void {
  showInput();
  revealed.value = { from, to };
}
