// Underlines the problems of each answer, and dims what was skipped.

import type { Diagnostic } from "@codemirror/lint";
import { effect, untracked } from "@preact/signals";
import { inputProblems, offersFor } from "../state/input";
import { answered } from "../state/results";
import { work } from "../state/work";
import type { Mark } from "./marks";
import { clip, editing, editor, loadEditing, skipped } from "./view";

/** Help is fetched when the editor is first touched or has a problem. It can be tried again. */
export function loadHelp(): void {
  void loadEditing();
  void import("./help").catch(() => {});
}

/** CodeMirror would show the backticks that mark code. */
const plain = (message: string) => message.replaceAll("`", "");

effect(() => {
  const last = answered.value;
  const problems = [
    ...inputProblems.value,
    ...(last?.answer.steps ?? []).flatMap((s) => s.problems),
  ];
  const setDiagnostics = editing.value?.setDiagnostics;
  if (last?.work.input !== work.peek().input) return;
  if (!setDiagnostics) return void loadEditing();
  if (problems.length > 0) loadHelp();
  const diagnostics = problems.flatMap((problem): Diagnostic[] => {
    const { place, message, severity } = problem;
    const actions = offersFor(problem).map(({ title, apply }) => ({
      name: plain(title),
      apply,
    }));
    return place
      ? [
          {
            ...clip(place),
            message: plain(message),
            actions,
            severity: severity === "note" ? "hint" : severity,
          },
        ]
      : [];
  });
  const effects = skipped.setMarks.of(skippedMarks(last.answer.skipped));
  untracked(() => editor.dispatch(setDiagnostics(editor.state, diagnostics), { effects }));
});

function skippedMarks(bounds: number[]): Mark[] {
  return Array.from({ length: bounds.length / 2 }, (_, index) => ({
    from: bounds[2 * index] ?? 0,
    to: bounds[2 * index + 1] ?? 0,
    className: "skipped",
  }));
}
