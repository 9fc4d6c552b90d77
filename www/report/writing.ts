// The report on the current work, kept up to date while its dialog is open. So is the clipboard.

import { effect, signal, untracked } from "@preact/signals";
import { coalesce } from "../engine/coalesce";
import { aboutInput, checker, RUNNER_FAILED } from "../engine/workers";
import { verdict } from "../state/checking";
import { pageAddress } from "../state/embedding";
import { answered } from "../state/results";
import { sharedWork } from "../state/selection";
import { copy } from "../ui/transfer";
import type { BugReport } from "../wasm/workbench";

/** It is missing while the check, whose verdict it quotes, goes on. */
export const outcome = signal<{ Ok: BugReport } | { Err: string }>();

/** What this dialog last put on the clipboard. */
let copied: string | undefined;

const isReady = () =>
  verdict.value?.state !== "checking" && answered.value?.work.input === sharedWork.value.input;

const write = coalesce(async () => {
  if (!isReady()) {
    outcome.value = undefined;
    return;
  }
  const shared = sharedWork.value;
  const hasVerdict = verdict.value !== undefined && verdict.value.state !== "stopped";
  const about = aboutInput(shared.input);
  const reply = await checker.ask((api) => api.report(shared, hasVerdict, pageAddress), about);
  outcome.value = reply ?? { Err: RUNNER_FAILED };
  if (!reply || "Err" in reply || reply.Ok.markdown === copied) return;
  // A report without its link is copied only on request. One that has been copied follows the note.
  if (copied !== undefined) await update(reply.Ok.markdown);
  else if (!reply.Ok.noLink) await put(reply.Ok.markdown);
});

async function put(markdown: string): Promise<void> {
  copied = markdown;
  await copy(markdown, "Report copied as Markdown.");
}

/** A denied clipboard has been reported once, and a notice at each key would take the focus. */
async function update(markdown: string): Promise<void> {
  copied = markdown;
  await navigator.clipboard?.writeText(markdown).catch(() => {});
}

/** Returns the function that ends it. */
export function followReport(): () => void {
  [outcome.value, copied] = [undefined, undefined];
  return effect(() => {
    sharedWork.value;
    isReady();
    untracked(() => void write());
  });
}

export async function copyReport(): Promise<void> {
  await write();
  if (outcome.value && "Ok" in outcome.value) await put(outcome.value.Ok.markdown);
}
