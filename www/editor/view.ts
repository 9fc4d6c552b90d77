// The one CodeMirror view, kept in step with the work in both directions.

import { isolateHistory } from "@codemirror/commands";
import {
  EditorView,
  highlightActiveLineGutter,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { computed, effect, untracked } from "@preact/signals";
import { editing, forgetUndo } from "../code/editing";
import { cursorLine, litStretch, revealed, type Stretch, undoScope } from "../state/input";
import { EDITOR_BYTES, editInput, openContent } from "../state/open";
import { answered, outline } from "../state/results";
import { currentView, work } from "../state/work";
import { focusSoon } from "../ui/focus";
import { markField } from "./marks";

export const skipped = markField();
const lit = markField();

/** The editor's text, which is costly to put together again. */
let text = "";

/** Splicing a long text is far quicker than joining its lines. */
function edited({ changes, startState, state }: ViewUpdate): string {
  if (text.length !== startState.doc.length) return state.doc.toString();
  let [spliced, copied] = ["", 0];
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    spliced += text.slice(copied, from) + inserted.toString();
    copied = to;
  });
  return spliced + text.slice(copied);
}

function follow(update: ViewUpdate): void {
  const has = (event: string) => update.transactions.some((t) => t.isUserEvent(event));
  const { doc, selection } = update.state;
  if (has("open")) cursorLine.value = undefined;
  const follows = has("select") || (update.docChanged && !has("open") && outline.peek()?.language);
  if (follows) cursorLine.value = doc.lineAt(selection.main.head);
  if (!update.docChanged || has("open")) return;
  let removed = 0;
  update.changes.iterChangedRanges((from, to) => {
    removed += to - from;
  });
  text = edited(update);
  // Typing over a selection is reported as the smallest change that explains the new text.
  const { from, to } = update.startState.selection.main;
  if (has("input.type")) removed = Math.max(removed, to - from);
  editInput(text, removed, has("undo") || has("redo"));
}

export const editor = new EditorView({
  extensions: [
    editing("NIR input", () => (outline.peek()?.language ? "source" : "nir")),
    highlightActiveLineGutter(),
    placeholder(
      "Paste NIR here: a dump, a fragment or a whole log. Or paste or write a shader, in GLSL or WGSL. In NIR, Ctrl+Space shows what can come next.",
    ),
    skipped.field,
    lit.field,
    EditorView.contentAttributes.of(() =>
      outline.peek()?.language ? { class: "cm-lineWrapping" } : null,
    ),
    EditorView.updateListener.of(follow),
    EditorView.domEventHandlers({
      paste(event) {
        const pasted = event.clipboardData?.getData("text/plain") ?? "";
        if (pasted.length <= EDITOR_BYTES) return false;
        void openContent(new Blob([pasted]), "made", "the pasted text");
        return true;
      },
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
      // It is one step to undo, apart from the typing around it.
      annotations: isolateHistory.of("full"),
    }),
  );
});

// Undo does not reach back to before the first result, or into another scope. The new scope's text comes first.
computed(() => answered.value && undoScope.value).subscribe(() =>
  queueMicrotask(() => forgetUndo(editor)),
);

export function clip({ from, to }: Stretch): Stretch {
  return { from: Math.min(from, text.length), to: Math.min(to, text.length) };
}

revealed.subscribe((stretch) => {
  if (!stretch) return;
  const { from, to } = clip(stretch);
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  editor.dispatch({ selection: { anchor: from, head: to }, effects });
  focusSoon(() => editor);
});

litStretch.subscribe((stretch) => {
  const marks = stretch ? [{ ...clip(stretch), className: "in-block" }] : [];
  const scrolls = editor.hasFocus ? [] : marks.map(({ from }) => EditorView.scrollIntoView(from));
  editor.dispatch({ effects: [lit.setMarks.of(marks), ...scrolls] });
});

// The editor goes to the shader that is chosen.
computed(() => currentView.value.shader).subscribe((shader) => {
  const { doc } = editor.state;
  const line = !outline.value?.language && outline.value?.shaders[shader]?.line;
  if (!line || line > doc.lines || editor.hasFocus) return;
  editor.dispatch({ effects: EditorView.scrollIntoView(doc.line(line).from, { y: "start" }) });
});
