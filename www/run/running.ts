// The last run, kept in step with the work for as long as the Run panel is open.

import { batch, computed, effect, signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { type Job, Slot } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED } from "../engine/workers";
import { learnOfFault } from "../state/checking";
import { demonstration, invocation } from "../state/runs";
import { edit, work } from "../state/work";
import type { NumberFormat, RunAnswer } from "../wasm/workbench";

export interface Runs {
  /** The last good run, and the inputs that were given for it. */
  last: (RunAnswer & { given: string }) | undefined;
  /** Only a run that is `done` is about the current work. */
  status: "running" | "stopped" | "done" | { failure: string };
  start: () => void;
  stop: () => void;
}

export const format = signal<NumberFormat>("auto");
/** What is run. */
export const subject = computed(() => demonstration.value ?? work.value);

// A change of the note or of the layout starts no new run.
const input = computed(() => subject.value.input);
const settings = computed(() => {
  const { steps, view, runInputs } = subject.value;
  const { shader, against, step, form } = view;
  return JSON.stringify([steps.filter(({ on }) => on), shader, against, step, form, runInputs]);
});

const running = new Slot();

export function setRunInputs(runInputs: string): void {
  if (demonstration.value) demonstration.value = { ...demonstration.value, runInputs };
  else edit({ runInputs });
}

export function useRuns(): Runs {
  const last = useSignal<Runs["last"]>();
  const status = useSignal<Runs["status"]>("running");

  const run = async (job: Job) => {
    const { steps, view, runInputs: inputs = "" } = subject.value;
    const picked = invocation.value === "differing" ? undefined : invocation.value;
    const request = { steps, view, inputs, invocation: picked ?? 0, format: format.value };
    const reply = await askRunner(job, "runs", subject.value, (runner) => runner.run(request));
    if (!reply || "Err" in reply) {
      status.value = { failure: reply?.Err ?? RUNNER_FAILED };
      return;
    }
    batch(() => {
      status.value = "done";
      last.value = { ...reply.Ok, given: inputs };
      const { agreement, invocations, differingInvocation } = reply.Ok;
      if (agreement === "differs" && inputs && !demonstration.value) learnOfFault();
      if (picked !== undefined) invocation.value = Math.min(picked, Math.max(invocations - 1, 0));
      else if (differingInvocation) invocation.value = differingInvocation;
    });
    // The steppers ask about this run.
    await job.stay();
  };
  const start = () => {
    status.value = "running";
    running.start(run);
  };
  const stop = () => {
    status.value = "stopped";
    running.stop();
  };
  useEffect(
    () =>
      effect(() => {
        input.value;
        settings.value;
        format.value;
        invocation.value;
        start();
        return () => running.stop();
      }),
    [],
  );
  return { last: last.value, status: status.value, start, stop };
}
