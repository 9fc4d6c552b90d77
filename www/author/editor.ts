// A CodeMirror view for the draft.

import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { signal } from "@preact/signals";
import { extensions } from "../code/editing";
import "../code/styleSheet";
import { colours } from "../code/colours";
import { opened, write } from "./drafts";
import { openLesson } from "./files";
import { mistake } from "./handout";

const LESSON_LINK = /^\s*\S+#lesson-v\S+\s*$/;

/** The line that the caret is on, from 1. */
export const caretLine = signal(1);

/** A lesson's link that is pasted by itself into an empty editor, or over all of it, is opened. */
function openPastedLink(event: ClipboardEvent, { state }: EditorView): boolean {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const { from, to } = state.selection.main;
  const opens = to - from === state.doc.length && LESSON_LINK.test(text);
  if (opens) void openLesson(text, "the link");
  return opens;
}

const setUp = [
  lineNumbers(),
  extensions,
  colours(() => "lesson"),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The lesson’s Markdown", tabindex: "0" }),
  EditorView.domEventHandlers({
    paste: openPastedLink,
    // The page opens a dropped file, so its text must not land in this draft as well.
    drop: ({ dataTransfer }) => !!dataTransfer?.files.length,
  }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged) write(state.doc.toString());
    caretLine.value = state.doc.lineAt(state.selection.main.head).number;
  }),
];

const view = new EditorView();

const lineOf = (number: number) => view.state.doc.line(Math.min(number, view.state.doc.lines));

export function mountEditor(parent: Element): void {
  parent.append(view.dom);
  // Each draft has an undo history of its own.
  opened.subscribe(({ markdown }) => {
    view.setState(EditorState.create({ doc: markdown, extensions: setUp }));
    caretLine.value = 1;
  });
  mistake.subscribe((found) => {
    const marks = (found ? [found] : []).map(({ line, message }) => {
      const { from, to } = lineOf(line);
      return { from, to, severity: "error" as const, message: message.replaceAll("`", "") };
    });
    view.dispatch(setDiagnostics(view.state, marks));
  });
}

export function revealLine(number: number): void {
  const { to } = lineOf(number);
  view.dispatch({
    selection: { anchor: to },
    effects: EditorView.scrollIntoView(to, { y: "center" }),
  });
  view.focus();
}
