// The editor's cursor selects a block, and a selected block lights up its lines in the editor.

import { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { markField } from "../editor/extensions";
import { editor } from "../editor/view";
import { currentTab } from "../result/ResultTabs";
import { isStale } from "../state/results";
import { blocksOf, selectBlock, selectedBlock } from "./model";

const { field, setMarks } = markField();

const followCursor = EditorView.updateListener.of(({ state, transactions }) => {
  if (currentTab() !== "graph" || !transactions.some((t) => t.isUserEvent("select"))) return;
  const { from, to } = state.doc.lineAt(state.selection.main.head);
  selectBlock(
    blocksOf("before").find(
      ({ node: { origin } }) => origin && origin.from <= to && from <= origin.to,
    ),
  );
});

editor.dispatch({ effects: StateEffect.appendConfig.of([field, followCursor]) });

effect(() => {
  const origin = currentTab() === "graph" && !isStale.value && selectedBlock.value?.node.origin;
  const marks =
    origin && origin.to <= editor.state.doc.length ? [{ ...origin, className: "in-block" }] : [];
  const scrolls = editor.hasFocus ? [] : marks.map(({ from }) => EditorView.scrollIntoView(from));
  untracked(() => editor.dispatch({ effects: [setMarks.of(marks), ...scrolls] }));
});
