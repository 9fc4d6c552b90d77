// The one CodeMirror view, kept in step with the work in both directions.

import type { Diagnostic } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import { showInput } from "../state/appearance";
import { EDITOR_BYTES, openLarge } from "../state/open";
import { answered, outline } from "../state/results";
import { setInput, work } from "../state/work";
import type { Place, Problem } from "../wasm/nirlab";
import type { Fix } from "../wasm/workbench";
import { colours, type Mark, markField } from "./extensions";
import "./styleSheet";

const skipped = markField();

const editingSlot = new Compartment();
const editing = signal<typeof import("./editing")>();

async function loadEditing(): Promise<void> {
  const loaded = await import("./editing").catch(() => undefined);
  if (!loaded || editing.value) return;
  editor.dispatch({ effects: editingSlot.reconfigure(loaded.extensions) });
  editing.value = loaded;
}

/** Help is fetched when the editor is first touched or has a problem. It can be tried again. */
function loadHelp(): void {
  void loadEditing();
  void import("../help/inEditor").catch(() => {});
}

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

export const editor = new EditorView({
  extensions: [
    lineNumbers(),
    highlightActiveLineGutter(),
    editingSlot.of([]),
    placeholder(
      "Paste NIR here: a dump, a fragment or a whole log. Or write your own; Ctrl+Space shows what can come next.",
    ),
    colours,
    skipped.field,
    EditorView.contentAttributes.of({ "aria-label": "NIR input", tabindex: "0" }),
    EditorView.updateListener.of((update) => {
      if (!update.docChanged || update.transactions.some((t) => t.isUserEvent("open"))) return;
      text = edited(update);
      setInput(text);
    }),
    EditorView.domEventHandlers({
      focus: loadHelp,
      pointerenter: loadHelp,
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
    }),
  );
});

/** What there is to say about the text itself. */
export const inputProblems = computed<Problem[]>(() =>
  [...(answered.value?.answer.problems ?? []), outline.value?.problem ?? []].flat(),
);

/** A quick fix, ready to apply. */
export interface Offer extends Fix {
  apply: () => void;
}

export const offers = signal<Offer[]>([]);

/** CodeMirror would show the backticks that mark code. */
const plain = (message: string) => message.replaceAll("`", "");

export function offersFor({ message, place }: Problem): Offer[] {
  return offers.value.filter((offer) => offer.message === message && offer.from === place?.from);
}

effect(() => {
  const last = answered.value;
  const problems = [
    ...inputProblems.value,
    ...(last?.answer.steps ?? []).flatMap((s) => s.problems),
  ];
  const setDiagnostics = editing.value?.setDiagnostics;
  if (last?.work.input !== text) return;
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

function clip({ from, to }: Place) {
  return { from: Math.min(from, text.length), to: Math.min(to, text.length) };
}

export function reveal(place: Place): void {
  const { from, to } = clip(place);
  showInput();
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  editor.dispatch({ selection: { anchor: from, head: to }, effects });
  requestAnimationFrame(() => editor.focus());
}

export function scrollToLine(line: number): void {
  const { doc } = editor.state;
  const { from } = doc.line(Math.min(line, doc.lines));
  editor.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
}
