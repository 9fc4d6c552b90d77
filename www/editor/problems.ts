// Underlines the problems of each answer, and dims what was skipped.

import type { Diagnostic } from "@codemirror/lint";
import { effect, untracked } from "@preact/signals";
import { plain, underline } from "../code/editing";
import { inputProblems, offersFor } from "../state/input";
import { answered } from "../state/results";
import { work } from "../state/work";
import type { Mark } from "./marks";
import { clip, editor, skipped } from "./view";

/** Help is fetched when the editor is first touched or has a problem. It can be tried again. */
export function loadHelp(): void {
  void import("./help").catch(() => {});
}

effect(() => {
  const last = answered.value;
  const problems = [
    ...inputProblems.value,
    ...(last?.answer.steps ?? []).flatMap((s) => s.problems),
  ];
  if (last?.work.input !== work.peek().input) return;
  if (problems.length > 0) loadHelp();
  const diagnostics = problems.flatMap((problem): Diagnostic[] => {
    const { place, message } = problem;
    const severity = problem.severity === "note" ? "hint" : problem.severity;
    const actions = offersFor(problem).map(({ title, apply }) => ({ name: plain(title), apply }));
    return place ? [{ ...clip(place), message, actions, severity }] : [];
  });
  untracked(() =>
    underline(editor, diagnostics, skipped.setMarks.of(skippedMarks(last.answer.skipped))),
  );
});

function skippedMarks(bounds: number[]): Mark[] {
  return Array.from({ length: bounds.length / 2 }, (_, index) => ({
    from: bounds[2 * index] ?? 0,
    to: bounds[2 * index + 1] ?? 0,
    className: "skipped",
  }));
}
