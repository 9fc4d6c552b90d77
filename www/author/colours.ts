// Colours a lesson: its headings, its blocks, and the NIR and the settings in those.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { type Token, tokenize } from "../code/tokens";

const FENCE = /^(?:```|~~~)\s*(\w*)/;

function leading(pattern: RegExp, text: string, className: string): Token[] {
  const to = text.match(pattern)?.[0].length;
  return to ? [{ from: 0, to, className }] : [];
}

/** `block` is the kind of fenced block that the line is in, if any. */
function tokensOf(text: string, block: string | undefined): Token[] {
  if (FENCE.test(text)) return leading(/.+/, text, "token-comment");
  if (block === "shader" || block === "nir") return tokenize(text);
  if (block !== undefined) return leading(/^[a-z ]+:/, text, "token-block");
  return leading(/^#+ .*|^- \[.\]/, text, "token-op");
}

export const colours = EditorView.decorations.of(({ state: { doc }, viewport }) => {
  const builder = new RangeSetBuilder<Decoration>();
  let block: string | undefined;
  for (let at = 0; at <= viewport.to; at = doc.lineAt(at).to + 1) {
    const { text } = doc.lineAt(at);
    const fence = text.match(FENCE)?.[1];
    if (at >= viewport.from) {
      if ((fence ?? block) !== undefined) builder.add(at, at, Decoration.line({ class: "fenced" }));
      for (const { from, to, className } of tokensOf(text, block)) {
        builder.add(at + from, at + to, Decoration.mark({ class: className }));
      }
    }
    if (fence !== undefined) block = block === undefined ? fence : undefined;
  }
  return builder.finish();
});
