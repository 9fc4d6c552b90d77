// Keeps a check going on whatever the last answer was about.

import { computed, effect, signal } from "@preact/signals";
import { type Job, Slot } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED, SLICE_MS, workbench } from "../engine/workers";
import type { CheckReport } from "../wasm/workbench";
import { answered } from "./results";
import { editStep } from "./steps";
import { work } from "./work";

export type Checking = CheckReport | { state: "stopped" };

/** Missing while there is nothing to check. */
export const verdict = signal<Checking>();

/** A pause in typing, after which a check is worth starting. */
const PAUSE_MS = 100;

/** The work, if it is valid and its two sides differ. */
const checkable = computed(() => {
  const { work: asked, answer } = answered.value ?? {};
  const hasRun = answer?.steps.some((step) => step.counts && !step.idle);
  return answer?.comparison && (hasRun || asked?.view.against !== undefined) ? asked : undefined;
});

// A change of tab starts no new check, and other inputs for a run do so only if they show a fault.
const input = computed(() => checkable.value?.input);
const settings = computed(() => {
  const { steps, view, definitions } = checkable.value ?? {};
  return JSON.stringify([
    steps?.filter((step) => step.on),
    view?.shader,
    view?.against,
    definitions || "",
  ]);
});

const checking = new Slot();
/** The inputs of the Run tab that the last check began with. */
let firstInputs = "";

effect(() => {
  input.value;
  settings.value;
  checking.start((job) => check(job, PAUSE_MS));
});

export function stopCheck(): void {
  checking.stop();
  verdict.value = { state: "stopped" };
}

export function restartCheck(): void {
  checking.start((job) => check(job, 0));
}

/** For when a run has shown a fault. A check begins with that run's inputs. */
export function learnOfFault(): void {
  const known = verdict.value;
  const isNews = known && (known.state !== "differs" || known.rounding);
  if (isNews && firstInputs !== work.value.runInputs) restartCheck();
}

async function check(job: Job, delay: number): Promise<void> {
  const asked = checkable.value;
  verdict.value = asked && { state: "checking", pass: undefined, runs: 0 };
  if (!asked) return;
  await job.pause(delay);
  const { steps, view } = asked;
  firstInputs = work.value.runInputs ?? "";
  const refusal = await askRunner(job, "checks", asked, (runner) =>
    runner.startCheck({ steps, view }, undefined, firstInputs),
  );
  const advance = () => job.ask(workbench, (api) => api.checks.advanceCheck(SLICE_MS));
  let report: CheckReport | undefined;
  do {
    report = refusal ? undefined : await advance();
    verdict.value = report ?? { state: "cannotTell", reason: refusal ?? RUNNER_FAILED };
  } while (report?.state === "checking");
  // A bug report quotes what the worker has found.
  if (report) await job.stay();
}

/** Switches an option on, in the pass at this position among those that are on. */
export function applyFix(position: number, option: string): void {
  const { steps } = work.value;
  const faulty = steps.filter((step) => step.on)[position];
  if (faulty) editStep(steps.indexOf(faulty), { options: { ...faulty.options, [option]: "true" } });
}
