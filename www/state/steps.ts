// Edits to the list of passes.

import { catalog } from "virtual:prebuilt";
import { signal } from "@preact/signals";
import { notify } from "../ui/notices";
import type { PassInfo, PresetInfo, StepSetting, Work } from "../wasm/nirlab";
import { edit, work } from "./work";
import { rulesOf } from "./writing";

/** The step on view stays on view wherever it goes, for as long as it is on. */
export function withSteps(old: Work, steps: StepSetting[]): Work {
  const shown = old.steps[old.view.step ?? -1];
  const step = steps.findIndex((step) => step.on && step === shown);
  return { ...old, steps, view: { ...old.view, step: step < 0 ? undefined : step } };
}

export function setSteps(steps: StepSetting[]): void {
  edit(withSteps(work.value, steps));
}

export function editStep(index: number, changes: Partial<StepSetting>): void {
  const { view, steps } = work.value;
  edit({
    steps: steps.map((step, at) => (at === index ? { ...step, ...changes } : step)),
    view: changes.on === false && view.step === index ? { ...view, step: undefined } : view,
  });
}

export function moveStep(from: number, to: number): void {
  const { steps } = work.value;
  const step = steps[from];
  if (step && steps[to] && from !== to) setSteps(steps.toSpliced(from, 1).toSpliced(to, 0, step));
}

export function removeStep(index: number): void {
  const { steps } = work.value;
  setSteps(steps.toSpliced(index, 1));
  notify(`Removed \`${stepName(steps, index)}\`.`, undoTo(steps));
}

const undoTo = (steps: StepSetting[]) => ({
  action: { label: "Undo", run: () => setSteps(steps) },
});

/** Switches a pass on with its defaults, at the end unless a place is given. */
export function addStep({ name }: Pick<PassInfo, "name">, place = work.value.steps.length): void {
  const step = { pass: name, on: true, options: defaultsOf(name) };
  setSteps(work.value.steps.toSpliced(place, 0, step));
}

/** The position of the first step that applies the user's rules. One is added if there is none. */
export function stepOfRules(): number {
  const name = catalog.rulesPass;
  const find = () => work.value.steps.findIndex(({ pass }) => pass === name);
  if (find() < 0) addStep({ name });
  return find();
}

interface Arranging {
  /** The list that the input's `// passes:` line asked for before. */
  earlier?: StepSetting[];
  /** Whether a hole is closed if `next` says so, even if it has been opened by hand. */
  closesHoles?: boolean;
  /** What to say, with an offer to undo. */
  message?: string;
}

/**
 * Takes the passes and their order from a preset or a `// passes:` line. An option stays as it is
 * set, unless `next` gives it another value than `earlier` did, or than its default.
 */
export function arrangeSteps(next: StepSetting[], how: Arranging): void {
  const { earlier = [], closesHoles, message } = how;
  const current = work.value.steps;
  const arranged = next.map((step, index) => {
    const nth = occurrence(next, index);
    const optionsIn = (steps: StepSetting[]) =>
      steps.filter(({ pass }) => pass === step.pass)[nth]?.options;
    const base = optionsIn(earlier) ?? defaultsOf(step.pass);
    const isFix = (name: string) =>
      optionsOf(step.pass).some((option) => option.name === name && option.closesHole);
    const asked = Object.entries(step.options).filter(([name, value]) =>
      closesHoles && step.on && isFix(name) ? value === "true" : value !== base[name],
    );
    const options = { ...step.options, ...optionsIn(current), ...Object.fromEntries(asked) };
    return { ...step, options };
  });
  // A pass stays in the list, switched off, if it is left out and has options to keep, or if other
  // rules take the place of its own.
  const isLeftOut = ({ pass }: StepSetting, index: number) =>
    occurrence(current, index) >= next.filter((step) => step.pass === pass).length;
  const hasOwnOptions = ({ pass, options }: StepSetting) =>
    Object.entries(defaultsOf(pass)).some(([name, value]) => (options[name] ?? value) !== value);
  const rulesElsewhere = ["", ...[...arranged, ...earlier].map(rulesOf)];
  const kept = current.filter((step, index) =>
    isLeftOut(step, index) ? hasOwnOptions(step) : !rulesElsewhere.includes(rulesOf(step)),
  );
  setSteps([...arranged, ...kept.map((step) => ({ ...step, on: false }))]);
  if (message) notify(message, undoTo(current));
}

/** A preset gives right code, so it asks for each correction, even of a pass that was as published. */
export function choosePreset({ title, steps }: PresetInfo): void {
  arrangeSteps(steps, { closesHoles: true, message: `Chose “${title}”.` });
}

const optionsOf = (pass: string) => catalog.passes.find(({ name }) => name === pass)?.options ?? [];

function defaultsOf(pass: string): Record<string, string> {
  return Object.fromEntries(optionsOf(pass).map((option) => [option.name, option.default]));
}

/** How often a step's pass is in the list before it. */
export function occurrence(steps: StepSetting[], index: number): number {
  return steps.slice(0, index).filter(({ pass }) => pass === steps[index]?.pass).length;
}

/** The pass's name, with a number if it is in the list more than once. */
export function stepName(steps: StepSetting[], index: number): string {
  const name = steps[index]?.pass ?? "";
  const isRepeated = steps.some(({ pass }, at) => pass === name && at !== index);
  return isRepeated ? `${name} #${occurrence(steps, index) + 1}` : name;
}

/** The passes that are on, in order. */
export const activePasses = (steps: StepSetting[]): string =>
  steps.flatMap(({ on, pass }) => (on ? pass : [])).join(", ");

/** The pass, or the option of it, that a lesson asks to change. */
export const pointedAt = signal<{ pass: string; option: string | undefined }>();
