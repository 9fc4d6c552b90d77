// The one state that everything on the page derives from, and the edits to it.

import { batch, computed, signal } from "@preact/signals";
import type { View, Work } from "../wasm/nirlab";

export const DEFAULT_VIEW: View = { shader: 0, unified: false, unfolded: false };

export const work = signal<Work>({ input: "", steps: [], view: DEFAULT_VIEW });

/**
 * What losing the work would cost. What someone has `made` exists nowhere else. A link or a file
 * that was only `opened` can be opened again. A `copy` is an example, or stored work that is unchanged.
 */
export type Kind = "made" | "opened" | "copy";

export const kind = signal<Kind>("copy");

// What reads only these is not drawn again at each key.
export const currentSteps = computed(() => work.value.steps);
export const currentView = computed(() => work.value.view);
export const currentTab = computed(() => work.value.view.tab ?? "changes");
export const definitions = computed(() => work.value.definitions ?? "");
export const isBlank = computed(() => !/\S/.test(work.value.input));

/** Every change that a person makes goes through here, except one of the view. */
export function edit(changes: Partial<Work>): void {
  batch(() => {
    work.value = { ...work.value, ...changes };
    kind.value = "made";
  });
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
  const { view, steps } = work.value;
  work.value = {
    ...work.value,
    steps: steps.map((step, at) => ({ ...step, part: at === index ? part : undefined })),
    view: { ...view, step: index },
  };
}

/** What a person can make or get wrong. The view is not part of it. */
export function substance({
  input,
  steps,
  runInputs = "",
  note = "",
  definitions = "",
}: Work): string {
  const settings = steps.map(({ pass, on, options }) => [pass, on, options]);
  return JSON.stringify([settings, runInputs, note, definitions]) + input;
}

export function isWork(value: Work | null | undefined): value is Work {
  return typeof value?.input === "string" && Array.isArray(value.steps) && !!value.view;
}
