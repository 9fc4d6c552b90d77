// A CodeMirror view for the draft.

import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { editing, underline } from "../code/editing";
import { opened, write } from "./drafts";
import { openLesson } from "./files";
import { mistake } from "./handout";

const LESSON_LINK = /^\s*\S+#lesson-v\S+\s*$/;

/** A lesson's link that is pasted by itself into an empty editor, or over all of it, is opened. */
function openPastedLink(event: ClipboardEvent, { state }: EditorView): boolean {
  const text = event.clipboardData?.getData("text/plain") ?? "";
  const { from, to } = state.selection.main;
  const opens = to - from === state.doc.length && LESSON_LINK.test(text);
  if (opens) void openLesson(text, "the link");
  return opens;
}

const view = new EditorView();

const lineOf = (number: number) => view.state.doc.line(Math.min(number, view.state.doc.lines));

/** `onCaret` hears the line that the caret is on, from 1. */
export function mountEditor(parent: Element, onCaret: (line: number) => void): void {
  const extensions = [
    editing("The lesson’s Markdown", () => "lesson"),
    EditorView.lineWrapping,
    EditorView.domEventHandlers({ paste: openPastedLink }),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) write(state.doc.toString());
      onCaret(state.doc.lineAt(state.selection.main.head).number);
    }),
  ];
  parent.append(view.dom);
  // Each draft has an undo history of its own.
  opened.subscribe(({ markdown }) => {
    view.setState(EditorState.create({ doc: markdown, extensions }));
    onCaret(1);
  });
  mistake.subscribe((found) => {
    const { from, to } = lineOf(found?.line ?? 1);
    underline(view, found ? [{ from, to, severity: "error", message: found.message }] : []);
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
