import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeCompletion,
  completionStatus,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import type { Completions } from "../wasm/workbench";
import { meaningCard } from "./HelpCard";

/** Asks the engine what could be typed. */
type Suggest = (context: CompletionContext) => Promise<Completions | undefined>;

function offer(found: Completions | undefined): CompletionResult | null {
  if (!found) return null;
  const options = found.options.map(({ label, detail, meaning, template }) => {
    const option = { label, detail, info: meaning ? () => meaningCard(meaning) : undefined };
    // A last, empty field leads the cursor to the end.
    return snippetCompletion(`${template}\${}`, option);
  });
  // The engine has chosen and ordered them.
  return { from: found.from, options, filter: false };
}

/** An operand's field comes after its `%`, so `3` and `%3` must both fill it in. */
function withoutSecondPercent(text: string, state: EditorState): string {
  const { from } = state.selection.main;
  return state.sliceDoc(from - 1, from) === "%" ? text.replace(/^%/, "") : text;
}

/** While no list is on view, Escape is not used up, so it still closes a dialog. */
function dropRequest(view: EditorView): boolean {
  if (completionStatus(view.state) === "pending") closeCompletion(view);
  return false;
}

export const completion = (suggest: Suggest): Extension => [
  EditorView.clipboardInputFilter.of(withoutSecondPercent),
  EditorView.inputHandler.of((view, from, to, text) => {
    const insert = withoutSecondPercent(text, view.state);
    if (insert === text || from === to) return false;
    view.dispatch(view.state.replaceSelection(insert), { userEvent: "input.type" });
    return true;
  }),
  Prec.highest(keymap.of([{ key: "Escape", run: dropRequest }])),
  autocompletion({
    override: [async (context) => offer(await suggest(context))],
    icons: false,
    maxRenderedOptions: 10,
  }),
  // With no list open, Tab goes on to the next field or leaves the editor.
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
];
