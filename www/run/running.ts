// The last run, kept in step with the work for as long as the Run panel is open.

import { batch, effect, signal, untracked } from "@preact/signals";
import { coalesce } from "../state/coalesce";
import { work } from "../state/work";
import type { NumberFormat, RunAnswer } from "../wasm/workbench";
import { askRunner, RUNNER_FAILED } from "./client";

export const format = signal<NumberFormat>("auto");
/** The invocation to step through. */
export const invocation = signal(0);
/** The last good run. */
export const run = signal<RunAnswer>();
/** Why there is no run of the current work. */
export const runFailure = signal<string>();

export function setRunInputs(runInputs: string): void {
  work.value = { ...work.value, runInputs };
}

/** Returns the function that ends it. Changes made during a run become one next run. */
export function followRuns(): () => void {
  const catchUp = coalesce(runOnce);
  return effect(() => {
    work.value;
    format.value;
    invocation.value;
    untracked(() => void catchUp());
  });
}

async function runOnce(): Promise<void> {
  const { input, steps, view, runInputs: inputs = "" } = work.value;
  const request = { steps, view, inputs, invocation: invocation.value, format: format.value };
  const reply = (await askRunner((api) => api.run(request), input)) ?? { Err: RUNNER_FAILED };
  batch(() => {
    runFailure.value = "Err" in reply ? reply.Err : undefined;
    if ("Err" in reply) return;
    run.value = reply.Ok;
    invocation.value = Math.min(invocation.value, Math.max(reply.Ok.invocations - 1, 0));
  });
}
