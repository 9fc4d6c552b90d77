// Marks on parts of the editor's text.

import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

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
