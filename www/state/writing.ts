// What a person writes beside the input: rules, definitions and the note.

import type { StepSetting, Work } from "../wasm/nirlab";

/** Anything shorter is a false start, and no rule or note yet. */
const SHORTEST = 8;

/** The key of the rules in stored work. */
export const RULES = "rules";

export const rulesOf = (step: StepSetting | undefined): string =>
  step?.options[RULES]?.trim() ?? "";

export const writingsOf = ({ steps, note = "", definitions = "" }: Work): string[] =>
  [...steps.map(rulesOf), note.trim(), definitions.trim()].filter(
    (text) => text.length >= SHORTEST,
  );

/** Whether a change that removes so many characters of a text leaves too little to go on from. */
export const replacesMost = (text: string, removed: number): boolean =>
  removed > 1 && 2 * removed > text.length;

/** Those of the old work's writings of which the next has less than half. */
export function lostWritings(old: Work, next: Work): string[] {
  const successors = ["", ...writingsOf(next)];
  return writingsOf(old).filter((text) =>
    successors.every((successor) => replacesMost(text, removedFrom(text, successor))),
  );
}

/** How long the stretch is that lies between what the two start and end with. */
function removedFrom(text: string, next: string): number {
  if (text === next) return 0;
  const shorter = Math.min(text.length, next.length);
  let [start, end] = [0, 0];
  while (start < shorter && text[start] === next[start]) start++;
  while (start + end < shorter && text.at(-1 - end) === next.at(-1 - end)) end++;
  return text.length - start - end;
}
