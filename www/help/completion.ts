import {
  acceptCompletion,
  autocompletion,
  type CompletionSource,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { Prec } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { askHelp } from "../engine/helpClient";
import { work } from "../state/work";
import { meaningCard } from "./HelpCard";

const source: CompletionSource = async ({ pos, explicit }) => {
  const found = await askHelp((api) => api.complete(pos, explicit), ["input", work.value.input]);
  if (!found) return null;
  const options = found.options.map(({ label, detail, meaning, template }) => {
    const option = { label, detail, info: meaning ? () => meaningCard(meaning) : undefined };
    // A last, empty field leads the cursor to the end.
    return snippetCompletion(`${template}\${}`, option);
  });
  // The engine has chosen and ordered them.
  return { from: found.from, options, filter: false };
};

export const completion = [
  autocompletion({ override: [source], icons: false, maxRenderedOptions: 10 }),
  // With no list open, Tab goes on to the next field or leaves the editor.
  Prec.highest(keymap.of([{ key: "Tab", run: acceptCompletion }])),
];
