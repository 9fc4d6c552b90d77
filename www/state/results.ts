// Keeps the engine's answer in step with the work. Edits made meanwhile become one next request.

import { firstVisit } from "virtual:prebuilt";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { compile, compiledOf } from "../engine/sources";
import { engine, engineFailure } from "../engine/workers";
import type {
  Answer,
  Compiled,
  Outline,
  Request,
  SelectedLines,
  StepSetting,
  Work,
} from "../wasm/nirlab";
import { coalesce } from "./coalesce";
import { activePasses, arrangeSteps, withSteps } from "./steps";
import { isBlank, setView, work } from "./work";

/** An answer, and the work that it is about. */
interface Answered {
  work: Work;
  answer: Answer;
  /** Goes up whenever other work is opened, and not with an edit. */
  opening?: number;
}

/** The shaders in the editor's text. */
export const outline = signal<Outline>();
export const answered = signal<Answered>();
/** The last answer that had a result. It stays on view while the input is broken. */
export const lastGood = signal<Answered>();
export const comparison = computed(() => lastGood.value?.answer.comparison);
/** The lines that a link or stored work had selected, until its result is there. */
export const wantedLines = signal<SelectedLines>();

export const isStale = computed(
  () => engineFailure.value !== undefined || answered.value?.answer.comparison === undefined,
);
/** Whether the places that the result names are places in the editor's text. */
export const isAboutInput = computed(() => lastGood.value?.work.input === work.value.input);

/**
 * Where the next input comes from. A new text brings its own `// passes:` line, and restored work has
 * its settings already. An edit, or a paste over a part of the text, counts only if it changes that line.
 */
export type Arrival = "new" | "restored" | "pasted" | "edited";

const LONG_INPUT = 1 << 20;

let arrival: Arrival = "edited";
let opening = 0;
let loaded: { input: string; generation: number } | undefined;
/** What the text's `// passes:` line last asked for. */
let ownSteps: StepSetting[] = [];

/** The engine takes `runInputs` as text or not at all, and stored work may have it as `undefined`. */
export function setWork({ lines, runInputs = "", ...next }: Work, how: Arrival): void {
  arrival = how;
  opening += 1;
  batch(() => {
    wantedLines.value = lines;
    // The editor has only one kind of line end, and positions must agree with it.
    work.value = { ...next, runInputs, input: next.input.replace(/\r\n?/g, "\n") };
  });
}

/** Shows the first example's result as the build made it, until the engine has made it again. */
export function showPrebuilt(): void {
  batch(() => {
    outline.value = firstVisit.outline;
    answered.value = lastGood.value = { work: work.value, answer: firstVisit.answer };
  });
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
    how !== "edited" || loaded?.input !== input || loaded.generation !== engine.generation;
  if (!isNewText && last && !engineFailure.value && asksTheSame(last.work, first)) {
    answered.value = { work: first, answer: last.answer };
    return;
  }

  let early: Answer | false = false;
  if (isNewText) {
    // An edit seldom changes the passes or the view, so the engine need not wait to hear them again.
    const replies = await read(input, how === "edited" && requestFor(first));
    if (!replies) return;
    loaded = { input, generation: engine.generation };
    // Newer text has arrived, and the next round sees to it.
    if (work.value.input !== input && arrival !== "edited") return;
    arrival = "edited";
    adopt(replies[0], how);
    early = replies[1];
  }

  const asked = { ...work.value, input };
  const answer =
    (asksTheSame(first, asked) && early) ||
    (await engine.ask((api) => api.answer(requestFor(asked)), { bytes: input.length }));
  if (!answer) return;
  // Receiving a long result and laying it out are two long jobs, and a key may come between them.
  if (input.length > LONG_INPUT) await new Promise((resolve) => setTimeout(resolve));
  batch(() => {
    engineFailure.value = undefined;
    answered.value = { work: asked, answer, opening };
    if (answer.comparison) lastGood.value = answered.value;
    else if (isBlank.value) lastGood.value = undefined;
  });
}

/** Has the engine read a text. Whether that is source shows only then, unless the last one was. */
async function read(input: string, request: Request | false) {
  const load = (compiled: Compiled | undefined) =>
    engine.ask((api) => Promise.all([api.load(input, compiled), request && api.answer(request)]), {
      bytes: input.length,
    });
  const isLikelySource = request && outline.value?.language;
  const compiled = isLikelySource ? await compile(input) : compiledOf(input);
  const replies = await load(compiled);
  const isNewSource = replies?.[0].language && !compiled && !isLikelySource;
  return isNewSource ? load(await compile(input)) : replies;
}

function requestFor({ input, steps, view }: Work): Request {
  const previous = answered.value?.work;
  const isOptionChange = previous?.input === input && differsInOptions(previous.steps, steps);
  return { steps, view, previousSteps: isOptionChange ? previous.steps : undefined };
}

/** Fits the passes and the view to a text that has just been read. */
function adopt(found: Outline, how: Arrival): void {
  const { shaders, steps } = found;
  const hadOneShader = (outline.value?.shaders.length ?? 0) < 2;
  const isNewLog = how === "new" || how === "pasted" || (how === "edited" && hadOneShader);
  const { shader, against = 0 } = work.value.view;
  outline.value = found;
  if (steps) adoptSteps(steps, how);
  if (!found.problem) ownSteps = steps ?? [];

  if (isNewLog && found.comparison) {
    setView(found.comparison);
  } else if (shaders.length > 0 && Math.max(shader, against) >= shaders.length) {
    setView({ shader: 0, against: undefined });
  }
}

function adoptSteps(steps: StepSetting[], how: Arrival): void {
  const isChanged = JSON.stringify(steps) !== JSON.stringify(ownSteps);
  if (how === "new" || (how === "pasted" && isChanged)) {
    work.value = withSteps(work.value, steps);
  } else if (how === "edited" && isChanged) {
    // Undoing the edit would not bring back a list that was arranged by hand.
    const wasByHand = activePasses(work.value.steps) !== activePasses(ownSteps);
    const message = wasByHand ? "The passes follow the `// passes:` line." : "";
    arrangeSteps(steps, { earlier: ownSteps, message });
  }
}

/** Whether the two differ only in how the result is shown. */
function asksTheSame(old: Work, next: Work): boolean {
  const isSameView = (["shader", "against", "step", "form"] as const).every(
    (key) => old.view[key] === next.view[key],
  );
  return old.input === next.input && old.steps === next.steps && isSameView;
}

function differsInOptions(old: StepSetting[], next: StepSetting[]): boolean {
  const list = (steps: StepSetting[]) => steps.map((step) => step.on && step.pass).join();
  return list(old) === list(next) && JSON.stringify(old) !== JSON.stringify(next);
}
