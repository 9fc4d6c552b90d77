// Drives the playground: sets it up for the step on view, and keeps what the student makes of it.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { listings } from "../result/model";
import { inputShare, panel, showsInput, showsPasses, showsVerdict } from "../state/appearance";
import { closeLog } from "../state/log";
import { answered, followWork, setWork } from "../state/results";
import { litLines, selection } from "../state/selection";
import { isWork } from "../state/storage";
import { work } from "../state/work";
import type { Work } from "../wasm/workbench";
import { type Place, place } from "./address";
import { litBy } from "./lights";
import { progressOf, record } from "./progress";

/** The step that the playground has been set up for. */
const staged = signal<Place>();

/** What the student can get right or wrong. The view is not part of it. */
const substance = ({ input, steps, runInputs = "" }: Work) =>
  JSON.stringify([input, steps, runInputs]);

export const attempt = computed(() => substance(work.value));

export const isEdited = computed(
  () => !!staged.value && attempt.value !== substance(staged.value.step.scene.work),
);

/** Whether the change that the prediction is about has been made. */
export const isChangeMade = computed(() => {
  const wanted = staged.value?.step.prediction?.changed.work;
  const parts = ({ input, steps, runInputs }: Work) => [input, steps, parsed(runInputs)];
  return !!wanted && includes(parts(work.value), parts(wanted));
});

function parsed(json = ""): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return {};
  }
}

/** The Run panel writes down inputs that a lesson leaves out, so `whole` may have more than `part`. */
function includes(whole: unknown, part: unknown): boolean {
  if (typeof part !== "object" || part === null)
    return String(whole).trim() === String(part).trim();
  return Object.entries(part).every(([key, value]) => includes(Object(whole)[key], value));
}

export function show(next: Work): void {
  closeLog();
  batch(() => {
    selection.value = undefined;
    setWork(next, "restored");
  });
}

function setUp(next: Place): void {
  const { lesson, step } = next;
  const { scene } = step;
  const own = scene.work;
  const { attempt: saved, startedFrom } = progressOf(lesson, step).value;
  const last = answered.value;
  // Without this, the result would mark how the options differ from those of the last step.
  if (last) answered.value = { ...last, work: { ...last.work, steps: [] } };
  show(isWork(saved) && startedFrom === own.input ? { ...saved, view: own.view } : own);
  document.querySelector(".diff")?.scrollTo(0, 0);
  showsInput.value = scene.showsInput;
  inputShare.value = step.exercise ? 75 : 50;
  showsPasses.value = scene.showsPasses;
  showsVerdict.value = scene.showsVerdict;
  panel.value = "lesson";
  if (!staged.value) followWork();
  staged.value = next;
  record(lesson, step, { isSeen: true });
}

export function followPlace(): void {
  effect(() => {
    const next = place.value;
    document.title = next ? `${next.lesson.title} · nirlab` : "A course on lowering · nirlab";
    if (next) untracked(() => setUp(next));
  });

  effect(() => {
    attempt.value;
    untracked(() => {
      if (!staged.value) return;
      const { lesson, step } = staged.value;
      const kept = isEdited.value ? work.value : undefined;
      record(lesson, step, { attempt: kept, startedFrom: kept && step.scene.work.input });
    });
  });

  effect(() => {
    const step = staged.value?.step;
    const patterns = (isChangeMade.value ? step?.prediction?.changed : step?.scene)?.lights ?? [];
    const { before, after } = listings.value;
    litLines.value = { before: litBy(patterns, before.text), after: litBy(patterns, after.text) };
  });
}
