// The one state that everything on the page derives from, and the edits to it.

import { batch, computed, signal } from "@preact/signals";
import type { PassInfo, StepSetting, View, Work } from "../wasm/nirlab";

export const DEFAULT_VIEW: View = { shader: 0, unified: false, unfolded: false };

export const work = signal<Work>({ input: "", steps: [], view: DEFAULT_VIEW });

// What reads only these is not drawn again at each key.
export const currentSteps = computed(() => work.value.steps);
export const currentView = computed(() => work.value.view);

export function setInput(input: string): void {
  work.value = { ...work.value, input };
}

export function setView(changes: Partial<View>): void {
  const { view, steps } = work.value;
  const whole = "step" in changes && steps.some(({ part }) => part !== undefined);
  work.value = {
    ...work.value,
    steps: whole ? steps.map(({ part: _, ...step }) => step) : steps,
    view: { ...view, ...changes },
  };
}

/** Shows one of the passes within a step. */
export function showPart(index: number, part: number): void {
  batch(() => {
    setView({ step: index });
    editStep(index, { part });
  });
}

/** The step on view stays on view wherever it goes, for as long as it is on. */
export function setSteps(steps: StepSetting[]): void {
  const { view, steps: old } = work.value;
  const step = steps.findIndex((step) => step.on && step === old[view.step ?? -1]);
  work.value = { ...work.value, steps, view: { ...view, step: step < 0 ? undefined : step } };
}

export function editStep(index: number, changes: Partial<StepSetting>): void {
  const { view, steps } = work.value;
  work.value = {
    ...work.value,
    steps: steps.map((step, at) => (at === index ? { ...step, ...changes } : step)),
    view: changes.on === false && view.step === index ? { ...view, step: undefined } : view,
  };
}

export function moveStep(from: number, to: number): void {
  const { steps } = work.value;
  const step = steps[from];
  if (step && steps[to]) setSteps(steps.toSpliced(from, 1).toSpliced(to, 0, step));
}

/** Switches a pass on with its defaults, at the end unless a place is given. */
export function addStep({ name, options }: PassInfo, place = work.value.steps.length): void {
  const defaults = Object.fromEntries(options.map((option) => [option.name, option.default]));
  setSteps(work.value.steps.toSpliced(place, 0, { pass: name, on: true, options: defaults }));
}
