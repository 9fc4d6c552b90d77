// The one CodeMirror view, kept in step with the work in both directions.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { computed, effect, untracked } from "@preact/signals";
import { panel } from "../state/appearance";
import { EDITOR_BYTES, openLarge } from "../state/open";
import { answered, outline } from "../state/results";
import { setInput, work } from "../state/work";
import type { Place, Problem } from "../wasm/nirlab";
import { colours, setSkipped, skipped } from "./extensions";

/** The editor's text, which is costly to put together again. */
let text = "";

export const editor = new EditorView({
  extensions: [
    lineNumbers(),
    highlightActiveLineGutter(),
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    placeholder("Paste NIR here: a dump, a fragment or a whole log."),
    colours,
    skipped,
    EditorView.contentAttributes.of({ "aria-label": "NIR input", tabindex: "0" }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged || update.transactions.some((t) => t.isUserEvent("open"))) return;
      text = update.state.doc.toString();
      setInput(text);
    }),
    EditorView.domEventHandlers({
      paste(event) {
        const pasted = event.clipboardData?.getData("text/plain") ?? "";
        if (pasted.length <= EDITOR_BYTES) return false;
        void openLarge(new Blob([pasted]), "the pasted text");
        return true;
      },
      // The page opens a dropped file, instead of inserting it.
      drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0,
    }),
  ],
});

effect(() => {
  if (work.value.input === text) return;
  text = work.value.input;
  untracked(() =>
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      userEvent: "open",
      annotations: isolateHistory.of("full"),
    }),
  );
});

/** What there is to say about the text itself. */
export const inputProblems = computed<Problem[]>(() =>
  [...(answered.value?.answer.problems ?? []), outline.value?.problem ?? []].flat(),
);

effect(() => {
  const last = answered.value;
  const problems = [
    ...inputProblems.value,
    ...(last?.answer.steps ?? []).flatMap((s) => s.problems),
  ];
  if (last?.work.input !== text) return;
  const diagnostics = problems.flatMap(({ place, message, severity }): Diagnostic[] =>
    place ? [{ ...clip(place), message, severity: severity === "note" ? "hint" : severity }] : [],
  );
  const effects = setSkipped.of(last.answer.skipped);
  untracked(() => editor.dispatch(setDiagnostics(editor.state, diagnostics), { effects }));
});

function clip({ from, to }: Place) {
  return { from: Math.min(from, text.length), to: Math.min(to, text.length) };
}

export function reveal(place: Place): void {
  const { from, to } = clip(place);
  panel.value = "input";
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  editor.dispatch({ selection: { anchor: from, head: to }, effects });
  requestAnimationFrame(() => editor.focus());
}

export function scrollToLine(line: number): void {
  const { doc } = editor.state;
  const { from } = doc.line(Math.min(line, doc.lines));
  editor.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
}
