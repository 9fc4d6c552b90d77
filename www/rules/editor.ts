// A CodeMirror view for rules.

import { EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { colours } from "../code/colours";
import { extensions } from "../code/editing";
import "../code/styleSheet";

export function rulesEditor(
  parent: Element,
  doc: string,
  onChange: (text: string) => void,
): EditorView {
  return new EditorView({
    parent,
    doc,
    extensions: [
      lineNumbers(),
      extensions,
      colours(() => "rules"),
      EditorView.lineWrapping,
      placeholder("(('imul', a, 2), ('ishl', a, 1)),"),
      EditorView.contentAttributes.of({ "aria-label": "Rules", tabindex: "0" }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
      ),
    ],
  });
}
