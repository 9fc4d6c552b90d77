// Lights up the definition and the uses of the name at the cursor, and jumps between them.

import { EditorView, keymap } from "@codemirror/view";
import { type Job, Slot } from "../engine/jobs";
import { aboutText } from "../engine/subjects";
import { workbench } from "../engine/workers";
import { work } from "../state/work";
import type { Occurrence } from "../wasm/workbench";
import { markField } from "./marks";
import { editor } from "./view";

/** A changed text has to be read again, which should not compete with the result for the processor. */
const TYPING_PAUSE_MS = 250;

const { field, setMarks } = markField();
/** Both are about the text and the cursor as they are, and end when either changes. */
const [lighting, jumping] = [new Slot(), new Slot()];

async function findAtCursor(job: Job): Promise<Occurrence[]> {
  const { head } = editor.state.selection.main;
  const about = aboutText("input", work.value.input);
  return (await job.ask(workbench, (api) => api.occurrences(head), about)) ?? [];
}

async function lightUp(job: Job, delay: number): Promise<void> {
  await job.pause(delay);
  const marks = (await findAtCursor(job)).map(({ from, to, isDefinition }) => ({
    from,
    to,
    className: isDefinition ? "definition" : "use",
  }));
  editor.dispatch({ effects: setMarks.of(marks) });
}

function jump(pick: (all: Occurrence[], cursor: number) => Occurrence | undefined): boolean {
  jumping.start(async (job) => {
    const anchor = pick(await findAtCursor(job), editor.state.selection.main.head)?.from;
    if (anchor === undefined) return;
    editor.dispatch({ selection: { anchor }, scrollIntoView: true, userEvent: "select" });
  });
  return true;
}

const toDefinition = () => jump((all) => all.find(({ isDefinition }) => isDefinition));
const toNextUse = () => jump((all, cursor) => all.find(({ from }) => from > cursor) ?? all[0]);

export const occurrences = [
  field,
  EditorView.updateListener.of(({ selectionSet, docChanged, transactions, startState, state }) => {
    const isJustInstalled = transactions.some(({ reconfigured }) => reconfigured);
    if (!selectionSet && !docChanged && !(isJustInstalled && editor.hasFocus)) return;
    if (docChanged || !startState.selection.eq(state.selection)) jumping.stop();
    lighting.start((job) => lightUp(job, docChanged ? TYPING_PAUSE_MS : 0));
  }),
  keymap.of([{ key: "F12", run: toDefinition, shift: toNextUse }]),
  EditorView.domEventHandlers({
    click: ({ ctrlKey, metaKey }) => (ctrlKey || metaKey) && toDefinition(),
  }),
];
