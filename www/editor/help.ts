// Importing this teaches the editor all that it does not need for the first screen.

import { nextDiagnostic, previousDiagnostic } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect } from "@codemirror/state";
import { hoverTooltip, keymap } from "@codemirror/view";
import { completion } from "../code/completion";
import { helpCard, meaningCard, showCard } from "../code/HelpCard";
import { aboutText } from "../engine/subjects";
import { workbench } from "../engine/workers";
import { work } from "../state/work";
import { fixKeys } from "./fixes";
import { occurrences } from "./occurrences";
import { editor } from "./view";

const helpAt = (at: number) =>
  workbench.ask((api) => api.help("input", at), aboutText("input", work.value.input));

const hover = hoverTooltip(
  async (_, at) => {
    const help = await helpAt(at);
    return help ? { pos: help.from, end: help.to, create: () => ({ dom: helpCard(help) }) } : null;
  },
  { hideOnChange: true },
);

function explainAtCursor(): boolean {
  const { head } = editor.state.selection.main;
  void helpAt(head).then((help) => {
    const card = help
      ? helpCard(help)
      : meaningCard("Put the cursor on an op, a value or an index.");
    const place = editor.state.selection.main.head === head && editor.coordsAtPos(head);
    if (place) showCard(card, place);
  });
  return true;
}

editor.dispatch({
  effects: StateEffect.appendConfig.of([
    hover,
    occurrences,
    completion(({ pos, explicit }) =>
      workbench.ask((api) => api.complete(pos, explicit), aboutText("input", work.value.input)),
    ),
    fixKeys,
    keymap.of([
      { key: "F1", run: explainAtCursor },
      { key: "F8", run: nextDiagnostic, shift: previousDiagnostic },
      ...searchKeymap,
    ]),
    EditorState.languageData.of(() => [{ commentTokens: { line: "//" } }]),
  ]),
});
