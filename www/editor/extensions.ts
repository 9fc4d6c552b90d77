// What CodeMirror is taught about NIR: colours, and the dimming of what was not read.

import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tokenize } from "../tokens";

/** Colours only the lines in view, so the size of the text does not matter. */
export const colours = EditorView.decorations.of((view) => {
  const builder = new RangeSetBuilder<Decoration>();
  const { doc } = view.state;
  for (let at = view.viewport.from; at <= view.viewport.to; ) {
    const line = doc.lineAt(at);
    for (const { from, to, className } of tokenize(line.text)) {
      builder.add(line.from + from, line.from + to, Decoration.mark({ class: className }));
    }
    at = line.to + 1;
  }
  return builder.finish();
});

export const setSkipped = StateEffect.define<[number, number][]>();

const dimmed = Decoration.mark({ class: "skipped" });

export const skipped = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(decorations, transaction) {
    const ranges = transaction.effects.find((effect) => effect.is(setSkipped))?.value;
    if (!ranges) return decorations.map(transaction.changes);
    const marks = (ranges as [number, number][]).filter(([from, to]) => from < to);
    return Decoration.set(marks.map(([from, to]) => dimmed.range(from, to)));
  },
  provide: (field) => EditorView.outerDecorations.from(field),
});
