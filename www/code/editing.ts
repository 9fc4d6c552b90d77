// The editor's keys, undo and squiggles. Showing the text needs none of them, so they load after it.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

export { setDiagnostics } from "@codemirror/lint";

export const extensions: Extension = [
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  // Opening a text is one step to undo, apart from the typing around it.
  EditorState.transactionExtender.of((transaction) =>
    transaction.isUserEvent("open") ? { annotations: isolateHistory.of("full") } : null,
  ),
];
