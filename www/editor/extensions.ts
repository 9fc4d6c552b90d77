// What CodeMirror is taught: colours, and marks on parts of the text.

import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tokenize } from "../code/tokens";
import { language } from "../state/source";

/** Colours only the lines in view, so the size of the text does not matter. */
export const colours = EditorView.decorations.of((view) => {
  const builder = new RangeSetBuilder<Decoration>();
  const { doc } = view.state;
  const isSource = !!language.peek();
  const above = isSource ? doc.sliceString(0, view.viewport.from).replace(/\/\/.*/g, "") : "";
  let isInComment = above.lastIndexOf("/*") > above.lastIndexOf("*/");
  for (let at = view.viewport.from; at <= view.viewport.to; ) {
    const line = doc.lineAt(at);
    // A line within a long comment is coloured as if it opened that itself.
    const opening = isInComment ? "/*" : "";
    const tokens = tokenize(opening + line.text, isSource);
    for (const { from, to, className } of tokens) {
      const [start, end] = [Math.max(from - opening.length, 0), to - opening.length];
      if (start < end)
        builder.add(line.from + start, line.from + end, Decoration.mark({ class: className }));
    }
    const last = tokens.at(-1);
    const comment =
      last?.className === "token-comment" ? (opening + line.text).slice(last.from, last.to) : "";
    isInComment = isSource && comment.startsWith("/*") && !comment.slice(2).endsWith("*/");
    at = line.to + 1;
  }
  return builder.finish();
});

export interface Mark {
  from: number;
  to: number;
  className: string;
}

/** Marks that follow the text through edits, until `setMarks` replaces them. They come in order. */
export function markField() {
  const setMarks = StateEffect.define<Mark[]>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update(decorations, transaction) {
      const marks = transaction.effects.find((effect) => effect.is(setMarks))?.value;
      return marks ? decorate(marks) : decorations.map(transaction.changes);
    },
    provide: (field) => EditorView.outerDecorations.from(field),
  });
  return { field, setMarks };
}

/** Marks of one class share a decoration, since a long paste may have one on every line. */
function decorate(marks: Mark[]): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  const shared: Record<string, Decoration> = {};
  for (const { from, to, className } of marks) {
    shared[className] ??= Decoration.mark({ class: className });
    if (from < to) builder.add(from, to, shared[className]);
  }
  return builder.finish();
}
