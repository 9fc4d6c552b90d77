// The last run, kept in step with the work for as long as the Run panel is open.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { coalesce } from "../engine/coalesce";
import { aboutInput, RUNNER_FAILED, runner } from "../engine/workers";
import { learnOfFault } from "../state/checking";
import { demonstration, invocation } from "../state/runs";
import { edit, work } from "../state/work";
import type { NumberFormat, RunAnswer } from "../wasm/workbench";

/** A run that has taken this long is not waited for once another is wanted. */
const WORTH_WAITING_MS = 500;

export const format = signal<NumberFormat>("auto");
/** What is run. */
export const subject = computed(() => demonstration.value ?? work.value);
/** The last good run, and the inputs that were given for it. */
export const run = signal<RunAnswer & { given: string }>();

/** Only a run that is `done` is about the current work. */
export const status = signal<"running" | "stopped" | "done" | { failure: string }>("running");
export const runFailure = computed(() =>
  typeof status.value === "object" ? status.value.failure : undefined,
);

// A change of the note or of the way of looking starts no new run.
const input = computed(() => subject.value.input);
const settings = computed(() => {
  const { steps, view, runInputs } = subject.value;
  return JSON.stringify([steps.filter(({ on }) => on), view.shader, view.against, runInputs]);
});

/** Goes up with each run that is wanted. */
let wanted = 0;
let impatience = 0;

export function setRunInputs(runInputs: string): void {
  if (demonstration.value) demonstration.value = { ...demonstration.value, runInputs };
  else edit({ runInputs });
}

/** Returns the function that ends it. */
export function followRuns(): () => void {
  return effect(() => {
    input.value;
    settings.value;
    format.value;
    invocation.value;
    untracked(startRun);
  });
}

export function startRun(): void {
  wanted += 1;
  status.value = "running";
  clearTimeout(impatience);
  impatience = window.setTimeout(() => isOutdated() && runner.stop(), WORTH_WAITING_MS);
  void catchUp();
}

export function stopRun(): void {
  wanted += 1;
  status.value = "stopped";
  runner.stop();
}

let underWay: number | undefined;
const isOutdated = () => underWay !== undefined && underWay !== wanted;

/** Changes made during a run become one next run. */
const catchUp = coalesce(async () => {
  if (status.value !== "running") return;
  underWay = wanted;
  const { input, steps, view, runInputs: inputs = "" } = subject.value;
  const picked = invocation.value === "differing" ? undefined : invocation.value;
  const request = { steps, view, inputs, invocation: picked ?? 0, format: format.value };
  const reply = await runner.ask((api) => api.run(request), aboutInput(input));
  const isWanted = !isOutdated();
  underWay = undefined;
  if (!isWanted) return;
  if (!reply || "Err" in reply) {
    status.value = { failure: reply?.Err ?? RUNNER_FAILED };
    return;
  }
  batch(() => {
    status.value = "done";
    run.value = { ...reply.Ok, given: inputs };
    const { agreement, invocations, differingInvocation } = reply.Ok;
    if (agreement === "differs" && inputs && !demonstration.value) learnOfFault();
    if (picked !== undefined) invocation.value = Math.min(picked, Math.max(invocations - 1, 0));
    else if (differingInvocation) invocation.value = differingInvocation;
  });
});
