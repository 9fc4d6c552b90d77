// Keeps a check going on whatever the last answer was about.

import { computed, effect, signal, untracked } from "@preact/signals";
import { aboutInput, checker, RUNNER_FAILED } from "../engine/workers";
import type { CheckReport, Work } from "../wasm/workbench";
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
  const { steps, view } = checkable.value ?? {};
  return JSON.stringify([steps?.filter((step) => step.on), view?.shader, view?.against]);
});

let current = 0;

effect(() => {
  input.value;
  settings.value;
  untracked(() => void check(checkable.value, PAUSE_MS));
});

export function stopCheck(): void {
  current += 1;
  verdict.value = { state: "stopped" };
}

export function restartCheck(): void {
  void check(checkable.value, 0);
}

/** For when a run has shown a fault. A check begins with that run's inputs. */
export function learnOfFault(): void {
  const known = verdict.value;
  if (known && (known.state !== "differs" || known.rounding)) restartCheck();
}

async function check(asked: Work | undefined, delay: number): Promise<void> {
  const own = ++current;
  verdict.value = asked && { state: "checking", pass: undefined, runs: 0 };
  if (!asked) return;
  await new Promise((resolve) => setTimeout(resolve, delay));
  if (own !== current) return;
  const { steps, view } = asked;
  const refusal = await checker.ask(
    (api) => api.startCheck({ steps, view }, work.value.runInputs ?? ""),
    aboutInput(asked.input),
  );
  while (own === current && verdict.value?.state === "checking") {
    const report = refusal ? undefined : await checker.ask((api) => api.advanceCheck());
    if (own === current)
      verdict.value = report ?? { state: "cannotTell", reason: refusal ?? RUNNER_FAILED };
  }
}

/** Switches an option on, in the pass at this position among those that are on. */
export function applyFix(position: number, option: string): void {
  const { steps } = work.value;
  const faulty = steps.filter((step) => step.on)[position];
  if (faulty) editStep(steps.indexOf(faulty), { options: { ...faulty.options, [option]: "true" } });
}
