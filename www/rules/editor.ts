// A CodeMirror view for rules.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView, lineNumbers, placeholder } from "@codemirror/view";
import { extensions } from "../code/editing";
import "../code/styleSheet";

const TOKENS =
  /(?<string>'[^']*'|"[^"]*"|[%$]\w+)|(?<comment>#.*|^\s*\/\/.*)|(?<op>@\w+|\b(?:expand|yield)\b)|(?<number>(?<!\w)(?:\d[\w.]*|True|False))/g;

const colours = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const builder = new RangeSetBuilder<Decoration>();
  for (let at = viewport.from; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { text, from } = doc.lineAt(at);
    for (const { 0: token, index, groups } of text.matchAll(TOKENS)) {
      const isOp = groups?.op || (/^['"]/.test(token) && text[index - 1] === "(");
      const kind = isOp ? "op" : groups?.comment ? "comment" : groups?.string ? "value" : "number";
      builder.add(
        from + index,
        from + index + token.length,
        Decoration.mark({ class: `token-${kind}` }),
      );
    }
  }
  return builder.finish();
});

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
      colours,
      EditorView.lineWrapping,
      placeholder("(('imul', a, 2), ('ishl', a, 1)),"),
      EditorView.contentAttributes.of({ "aria-label": "Rules", tabindex: "0" }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
      ),
    ],
  });
}
