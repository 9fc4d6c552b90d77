// The keys that work anywhere outside a text field. ShortcutSheet.tsx lists them.

import { jumpToChange } from "../changes/model";
import { editor } from "../editor/view";
import {
  hasLetterKeys,
  isLarge,
  isPresenting,
  panel,
  showInput,
  toggle,
} from "../state/appearance";
import { dialog, openDialog } from "../state/dialogs";
import { isPlain } from "../state/listings";
import { setView } from "../state/work";
import { scrub } from "../timeline/moments";
import { focusSoon } from "../ui/focus";
import type { Tab } from "../wasm/nirlab";
import { setPresenting } from "./Present";
import { tabs } from "./ResultTabs";

function showTab(tab: Tab): void {
  if (!tabs.value.some(([own]) => own === tab)) return;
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
  ",": () => scrub(-1),
  ".": () => scrub(1),
  e: () => {
    setPresenting(false);
    showInput();
    focusSoon(() => editor);
  },
  f: () => setPresenting(!isPresenting.value),
  i: async () => (await import("../code/explain")).explainSelectedLine(),
  l: () => toggle(isLarge),
  m: () => setView({ form: isPlain.value ? "mesa" : "plain" }),
  n: () => jumpToChange(1),
  p: () => jumpToChange(-1),
};

const WHILE_PRESENTING: typeof ACTIONS = {
  ArrowLeft: () => scrub(-1),
  ArrowRight: () => scrub(1),
  Escape: () => setPresenting(false),
};

/** For a part of the page that loads later. */
export function addShortcuts(actions: typeof ACTIONS): void {
  Object.assign(ACTIONS, actions);
}

const TEXT_FIELDS = "[contenteditable], input:not([type=checkbox], [type=radio]), textarea, select";

export function runShortcut(event: KeyboardEvent): void {
  const isTyping = (event.target as Element).closest?.(TEXT_FIELDS);
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  // The arrow keys choose among radio buttons.
  const isChoosing = event.key !== "Escape" && (event.target as Element).matches?.("[type=radio]");
  const action =
    (isPresenting.value && !isChoosing && WHILE_PRESENTING[event.key]) ||
    (hasLetterKeys.value && ACTIONS[event.key]);
  if (!action || isTyping || isTaken || dialog.value) return;
  event.preventDefault();
  action();
}
