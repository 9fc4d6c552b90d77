// The two sides of the result. Each text stays in one piece, and a line is cut out when it is drawn.

import { computed } from "@preact/signals";
import type { Pane } from "../wasm/nirlab";
import { comparison, lastGood, outline } from "./results";
import { stepName } from "./steps";

type Part = [from: number, to: number];

/** Always the same list, so that a line that is as it was is not drawn again. */
const NO_PARTS: Part[] = [];
const EMPTY: Pane = { text: "", marks: "", highlights: [] };

class Listing {
  readonly text: string;
  /** A character for each line. */
  readonly marks: string;
  /** The length of the longest line. */
  readonly columns: number = 0;
  readonly #starts: Uint32Array;
  readonly #highlights = new Map<number, Part[]>();

  constructor({ text, marks, highlights }: Pane = EMPTY) {
    this.text = text;
    this.marks = marks;
    this.#starts = new Uint32Array(marks.length + 1);
    for (let line = 0, start = 0; line < marks.length; line++) {
      const end = text.indexOf("\n", start);
      this.columns = Math.max(this.columns, end - start);
      start = this.#starts[line + 1] = end + 1;
    }
    for (const [line, from, to] of highlights) {
      this.#highlights.set(line, [...this.highlights(line), [from, to]]);
    }
  }

  get length(): number {
    return this.marks.length;
  }

  startOf(line: number): number {
    return this.#starts[line] ?? this.text.length;
  }

  lengthOf(line: number): number {
    return this.startOf(line + 1) - this.startOf(line) - 1;
  }

  line(line: number): string {
    return this.text.slice(this.startOf(line), this.startOf(line + 1) - 1);
  }

  /** The changed parts of a line. */
  highlights(line: number): Part[] {
    return this.#highlights.get(line) ?? NO_PARTS;
  }
}

export const listings = computed(() => ({
  before: new Listing(comparison.value?.before),
  after: new Listing(comparison.value?.after),
}));

/** The step that is on view alone, if any. */
export const shownStep = computed(() => {
  const { work, answer } = lastGood.value ?? {};
  const index = work?.view.step;
  if (!work || index === undefined || work.view.against !== undefined) return undefined;
  const part = answer?.steps[index]?.parts[work.steps[index]?.part ?? -1];
  const name = stepName(work.steps, index);
  return part ? `${part.pass} in round ${part.round} of ${name}` : name;
});

export const titles = computed<[string, string]>(() => {
  const { shader = 0, against } = lastGood.value?.work.view ?? {};
  if (against !== undefined) {
    const title = (index: number) => outline.value?.shaders[index]?.label ?? `shader ${index + 1}`;
    return [`Before · ${title(against)}`, `After · ${title(shader)}`];
  }
  const step = shownStep.value;
  return step ? [`Before ${step}`, `After ${step}`] : ["Before", "After"];
});
