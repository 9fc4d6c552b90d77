// Keeps the engine's answer in step with the work. Edits made meanwhile become one next request.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { ask, engineFailure, generation } from "../engine/client";
import type { Answer, Comparison, Outline, Request, StepSetting, Work } from "../wasm/nirlab";
import { coalesce } from "./coalesce";
import { setSteps, setView, work } from "./work";

/** The shaders in the editor's text. */
export const outline = signal<Outline>();
/** The last answer, and the work that it is about. */
export const answered = signal<{ work: Work; answer: Answer }>();
/** The last good result. */
export const comparison = signal<Comparison>();

export const isStale = computed(
  () => engineFailure.value !== undefined || answered.value?.answer.comparison === undefined,
);

/**
 * Where the next input comes from. A new text brings its own `// passes:` line. Restored work has
 * its settings already. An edit counts only if it changes that line.
 */
type Arrival = "new" | "restored" | "edited";

const LONG_INPUT = 1 << 20;

let arrival: Arrival = "edited";
let loaded: { input: string; generation: number } | undefined;
let ownSteps = "";

export function setWork(next: Work, how: Arrival): void {
  arrival = how;
  // The editor has only one kind of line end, and positions must agree with it.
  work.value = { ...next, input: next.input.replace(/\r\n?/g, "\n") };
}

export function followWork(): void {
  effect(() => {
    work.value;
    untracked(() => void refresh());
  });
}

/** Resolves when the answer is about the current work. */
export const refresh = coalesce(update);

async function update(): Promise<void> {
  const [first, last, how] = [work.value, answered.value, arrival];
  const { input } = first;
  const isNewText =
    how !== "edited" || loaded?.input !== input || loaded.generation !== generation.value;
  if (!isNewText && last && !engineFailure.value && asksTheSame(last.work, first)) {
    answered.value = { work: first, answer: last.answer };
    return;
  }

  let early: Answer | false = false;
  if (isNewText) {
    // An edit seldom changes the passes or the view, so the engine need not wait to hear them again.
    const replies = await ask(
      (api) => Promise.all([api.load(input), how === "edited" && api.answer(requestFor(first))]),
      input.length,
    );
    if (!replies) return;
    loaded = { input, generation: generation.value };
    // Newer text has arrived, and the next round sees to it.
    if (work.value.input !== input && arrival !== "edited") return;
    arrival = "edited";
    adopt(replies[0], how);
    early = replies[1];
  }

  const asked = { ...work.value, input };
  const answer =
    (asksTheSame(first, asked) && early) ||
    (await ask((api) => api.answer(requestFor(asked)), input.length));
  if (!answer) return;
  // Receiving a long result and laying it out are two long jobs, and a key may come between them.
  if (input.length > LONG_INPUT) await new Promise((resolve) => setTimeout(resolve));
  batch(() => {
    engineFailure.value = undefined;
    answered.value = { work: asked, answer };
    comparison.value = answer.comparison ?? comparison.value;
  });
}

function requestFor({ input, steps, view }: Work): Request {
  const previous = answered.value?.work;
  const isOptionChange = previous?.input === input && differsInOptions(previous.steps, steps);
  return { steps, view, previousSteps: isOptionChange ? previous.steps : undefined };
}

/** Fits the passes and the view to a text that has just been read. */
function adopt(found: Outline, how: Arrival): void {
  const { shaders, steps } = found;
  const isNewLog = how === "new" || (how === "edited" && (outline.value?.shaders.length ?? 0) < 2);
  const { shader, against = 0 } = work.value.view;
  outline.value = found;

  const wanted = steps ? JSON.stringify(steps) : "";
  if (steps && (how === "new" || (how === "edited" && wanted !== ownSteps))) setSteps(steps);
  if (!found.problem) ownSteps = wanted;

  const firstStep = shaders.findIndex((state) => state.label && state.previous !== undefined);
  if (isNewLog && firstStep >= 0) {
    setView({ shader: firstStep, against: shaders[firstStep]?.previous });
  } else if (shaders.length > 0 && Math.max(shader, against) >= shaders.length) {
    setView({ shader: 0, against: undefined });
  }
}

/** Whether the two differ only in how the result is shown. */
function asksTheSame(old: Work, next: Work): boolean {
  const isSameView = (["shader", "against", "step"] as const).every(
    (key) => old.view[key] === next.view[key],
  );
  return old.input === next.input && old.steps === next.steps && isSameView;
}

function differsInOptions(old: StepSetting[], next: StepSetting[]): boolean {
  const list = (steps: StepSetting[]) => steps.map((step) => step.on && step.pass).join();
  return list(old) === list(next) && JSON.stringify(old) !== JSON.stringify(next);
}
