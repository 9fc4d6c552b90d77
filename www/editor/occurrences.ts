// Lights up the definition and the uses of the name at the cursor, and jumps between them.

import { EditorView, keymap } from "@codemirror/view";
import { coalesce } from "../engine/coalesce";
import { aboutText, helper } from "../engine/workers";
import { work } from "../state/work";
import type { Occurrence } from "../wasm/workbench";
import { markField } from "./extensions";
import { editor } from "./view";

/** A changed text has to be read again, which should not compete with the result for the processor. */
const TYPING_PAUSE_MS = 250;

const { field, setMarks } = markField();
let timer = 0;

/** Gives nothing if the text or the cursor has changed meanwhile. */
async function findAtCursor(): Promise<Occurrence[] | undefined> {
  const { doc, selection } = editor.state;
  const { head } = selection.main;
  const found = await helper.ask(
    (api) => api.occurrences(head),
    aboutText("input", work.value.input),
  );
  return editor.state.doc === doc && editor.state.selection.main.head === head ? found : undefined;
}

const lightUp = coalesce(async () => {
  const marks = (await findAtCursor())?.map(({ from, to, isDefinition }) => ({
    from,
    to,
    className: isDefinition ? "definition" : "use",
  }));
  if (marks) editor.dispatch({ effects: setMarks.of(marks) });
});

function jump(pick: (all: Occurrence[], cursor: number) => Occurrence | undefined): boolean {
  void findAtCursor().then((all = []) => {
    const target = pick(all, editor.state.selection.main.head);
    if (target)
      editor.dispatch({
        selection: { anchor: target.from },
        scrollIntoView: true,
        userEvent: "select",
      });
  });
  return true;
}

const toDefinition = () => jump((all) => all.find(({ isDefinition }) => isDefinition));
const toNextUse = () => jump((all, cursor) => all.find(({ from }) => from > cursor) ?? all[0]);

export const occurrences = [
  field,
  EditorView.updateListener.of(({ selectionSet, docChanged, transactions }) => {
    const isJustInstalled = transactions.some(({ reconfigured }) => reconfigured);
    if (!selectionSet && !docChanged && !(isJustInstalled && editor.hasFocus)) return;
    clearTimeout(timer);
    timer = window.setTimeout(lightUp, docChanged ? TYPING_PAUSE_MS : 0);
  }),
  keymap.of([{ key: "F12", run: toDefinition, shift: toNextUse }]),
  EditorView.domEventHandlers({
    click: ({ ctrlKey, metaKey }) => (ctrlKey || metaKey) && toDefinition(),
  }),
];
