// The two sides of the result. Each text stays in one piece, and a line is cut out when it is drawn.

import { computed } from "@preact/signals";
import type { Pane } from "../wasm/nirlab";
import { comparison, lastGood, outline } from "./results";
import { stepName } from "./steps";

type Part = [from: number, to: number];

/** Always the same list, so that a line that is as it was is not drawn again. */
const NO_PARTS: Part[] = [];
const EMPTY: Pane = {
  text: "",
  plain: undefined,
  marks: "",
  highlights: [],
  captions: [],
  firstChange: undefined,
};

class Listing {
  /** In the form on view. Both forms have the same lines, but those that the plain one folds away are empty. */
  readonly text: string;
  readonly mesaText: string;
  readonly isPlain: boolean;
  /** A character for each line. */
  readonly marks: string;
  /** By the first line of their groups. */
  readonly captions: ReadonlyMap<number, string>;
  /** The length of the longest line. */
  readonly columns: number = 0;
  readonly #starts: Uint32Array;
  readonly #highlights = new Map<number, Part[]>();

  constructor({ text, plain, marks, highlights, captions }: Pane = EMPTY) {
    this.text = plain ?? text;
    this.mesaText = text;
    this.isPlain = plain !== undefined;
    this.marks = marks;
    this.captions = new Map(captions);
    this.#starts = new Uint32Array(marks.length + 1);
    for (let line = 0, start = 0; line < marks.length; line++) {
      const end = this.text.indexOf("\n", start);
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

  isShown(line: number): boolean {
    return !this.isPlain || this.lengthOf(line) > 0;
  }

  /** From one line up to, and without, another. */
  shownLines(first = 0, end = this.length): number[] {
    return Array.from({ length: end - first }, (_, at) => first + at).filter((line) =>
      this.isShown(line),
    );
  }

  /** It is `end` if there is none before that. */
  firstShown(from: number, end: number): number {
    let line = from;
    while (line < end && !this.isShown(line)) line++;
    return line;
  }

  /** How many lines in a row are shown from this one on, up to `most`. */
  runLength(from: number, most: number, stopsAtCaptions: boolean): number {
    const captions = stopsAtCaptions && this.captions.size > 0 ? this.captions : undefined;
    if (!this.isPlain && !captions) return most;
    let length = 1;
    while (length < most && this.isShown(from + length) && !captions?.has(from + length)) length++;
    return length;
  }

  /** Lines in Mesa's form, with both ends included, and where they start in `mesaText`. */
  inMesaForm(first: number, last = first): { text: string; start: number } {
    const lines = this.mesaText.split("\n", last + 1);
    const start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
    return { text: lines.slice(first).join("\n"), start };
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

export type Listings = Record<"before" | "after", Listing>;

export const listings = computed<Listings>(() => ({
  before: new Listing(comparison.value?.before),
  after: new Listing(comparison.value?.after),
}));

export const isPlain = computed(() => comparison.value?.after.plain !== undefined);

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
