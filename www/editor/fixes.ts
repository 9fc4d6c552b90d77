// Fetches the quick fixes for the problems of each answer.

import { isolateHistory } from "@codemirror/commands";
import { keymap } from "@codemirror/view";
import { effect } from "@preact/signals";
import { type Job, startJob } from "../engine/jobs";
import { aboutText } from "../engine/subjects";
import { workbench } from "../engine/workers";
import { offers } from "../state/input";
import { answered } from "../state/results";
import { work } from "../state/work";
import { notify } from "../ui/notices";
import type { Fix } from "../wasm/workbench";
import { editor } from "./view";

async function fetchFixes(job: Job): Promise<void> {
  if (!answered.value) return;
  const { input, view } = answered.value.work;
  const { problems, steps } = answered.value.answer;
  const warnings = steps.flatMap((step) => step.problems);
  const hasProblems = problems.length + warnings.length > 0;
  const fixes = hasProblems
    ? await job.ask(workbench, (api) => api.fixes(view.shader, warnings), aboutText("input", input))
    : [];
  if (!fixes?.length && offers.peek().length === 0) return;
  offers.value = (fixes ?? []).map((fix) => ({ ...fix, apply: () => apply(fix, input) }));
}

effect(() => startJob(fetchFixes));

function apply({ edits }: Fix, input: string): void {
  // The fixes for a newer text are on their way.
  if (input !== work.value.input) return;
  const [{ from = 0, insert = "" } = {}] = edits;
  editor.dispatch({
    changes: edits,
    selection: { anchor: from + insert.trimEnd().length },
    scrollIntoView: true,
    annotations: isolateHistory.of("full"),
  });
  editor.focus();
}

function fixCursorLine(): boolean {
  const line = editor.state.doc.lineAt(editor.state.selection.main.head);
  const offer = offers.value.find(({ from = -1 }) => line.from <= from && from <= line.to);
  if (offer) offer.apply();
  else notify("This line has no quick fix.");
  return true;
}

export const fixKeys = keymap.of([{ key: "Mod-.", run: fixCursorLine }]);
