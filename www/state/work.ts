// The one state that everything on the page derives from, and the edits to it.

import { signal } from "@preact/signals";
import type { StepSetting, View, Work } from "../wasm/nirlab";

export const DEFAULT_VIEW: View = { shader: 0, unified: false, unfolded: false };

export const work = signal<Work>({ input: "", steps: [], view: DEFAULT_VIEW });

export function setInput(input: string): void {
  work.value = { ...work.value, input };
}

export function setView(changes: Partial<View>): void {
  work.value = { ...work.value, view: { ...work.value.view, ...changes } };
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
