// Colours the text of any editor.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { GRAMMARS, type Language, tokenize } from "./tokens";

/** Only the lines in view are coloured. Those above are read only if they can change the language. */
export const colours = (languageOfText: () => Language): Extension =>
  EditorView.decorations.of(({ state: { doc }, viewport }) => {
    const builder = new RangeSetBuilder<Decoration>();
    let language = languageOfText();
    let start = GRAMMARS[language].next ? 0 : viewport.from;
    for (const line of doc.iterLines(
      doc.lineAt(start).number,
      doc.lineAt(viewport.to).number + 1,
    )) {
      const next: Language = GRAMMARS[language].next?.(line) ?? language;
      if (start >= viewport.from) {
        const lineClass = GRAMMARS[language].lineClass ?? GRAMMARS[next].lineClass;
        if (lineClass) builder.add(start, start, Decoration.line({ class: lineClass }));
        for (const { from, to, className } of tokenize(line, language)) {
          if (from < to)
            builder.add(start + from, start + to, Decoration.mark({ class: className }));
        }
      }
      [language, start] = [next, start + line.length + 1];
    }
    return builder.finish();
  });
