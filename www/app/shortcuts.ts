// The keys that work anywhere outside a text field. ShortcutSheet.tsx lists them.

import { jumpToChange } from "../changes/model";
import { editor } from "../editor/view";
import { hasLetterKeys, isLarge, panel, showInput, toggle } from "../state/appearance";
import { dialog, openDialog } from "../state/dialogs";
import { setView } from "../state/work";
import { focusSoon } from "../ui/focus";
import type { Tab } from "../wasm/nirlab";

function showTab(tab: Tab): void {
  panel.value = "result";
  setView({ tab });
  focusSoon(() => document.getElementById(`tab-${tab}`));
}

const ACTIONS: Record<string, () => unknown> = {
  "?": () => openDialog("shortcuts"),
  1: () => showTab("changes"),
  2: () => showTab("run"),
  3: () => showTab("graph"),
  4: () => showTab("picture"),
  e: () => {
    showInput();
    focusSoon(() => editor);
  },
  i: async () => (await import("../code/explain")).explainSelectedLine(),
  l: () => toggle(isLarge),
  n: () => jumpToChange(1),
  p: () => jumpToChange(-1),
};

/** For a part of the page that loads later. */
export function addShortcuts(actions: typeof ACTIONS): void {
  Object.assign(ACTIONS, actions);
}

const TEXT_FIELDS = "[contenteditable], input:not([type=checkbox], [type=radio]), textarea, select";

export function runShortcut(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest?.(TEXT_FIELDS);
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  const action = ACTIONS[event.key];
  if (!action || isTyping || isTaken || dialog.value || !hasLetterKeys.value) return;
  event.preventDefault();
  action();
}
