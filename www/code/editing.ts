// What the editors of the input, of rules and of lessons have in common.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, type Extension, type StateEffect } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { colours } from "./colours";
import type { Language } from "./tokens";
import "./styleSheet";

const undo = new Compartment();

export const editing = (label: string, language: () => Language): Extension => [
  lineNumbers(),
  undo.of(history()),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  colours(language),
  EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  // The page opens a dropped file, so its text must not land in the editor as well.
  EditorView.domEventHandlers({ drop: ({ dataTransfer }) => !!dataTransfer?.files.length }),
];

/** Taking the undo history out and putting it back empties it. */
export function forgetUndo(view: EditorView): void {
  for (const next of [[], history()]) view.dispatch({ effects: undo.reconfigure(next) });
}

/** CodeMirror would show the backticks that mark code. */
export const plain = (message: string): string => message.replaceAll("`", "");

export function underline(
  view: EditorView,
  problems: Diagnostic[],
  ...effects: StateEffect<unknown>[]
): void {
  const marks = problems.map((problem) => ({ ...problem, message: plain(problem.message) }));
  view.dispatch(setDiagnostics(view.state, marks), { effects });
}
