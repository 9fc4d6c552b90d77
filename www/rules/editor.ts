// A CodeMirror view for rules.

import { EditorView, placeholder } from "@codemirror/view";
import { editing } from "../code/editing";

export function rulesEditor(
  parent: Element,
  doc: string,
  onChange: (text: string) => void,
): EditorView {
  return new EditorView({
    parent,
    doc,
    extensions: [
      editing("Rules", () => "rules"),
      EditorView.lineWrapping,
      placeholder("(('imul', a, 2), ('ishl', a, 1)),"),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
      ),
    ],
  });
}
