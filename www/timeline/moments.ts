// The states that a shader goes through, under the passes or in a log, and which of them is on view.

import { computed } from "@preact/signals";
import { blame } from "../state/blame";
import { isCourse } from "../state/embedding";
import { shownStep } from "../state/listings";
import { choice, choose, log, shaders, states } from "../state/log";
import { pinned } from "../state/pin";
import { lastGood } from "../state/results";
import { stepName } from "../state/steps";
import { currentView, DEFAULT_VIEW, setView } from "../state/work";
import type { Request, StepVerdict } from "../wasm/workbench";

/** The first state, or one that a pass has made. */
export interface Moment {
  name: string;
  instructions: number;
  verdict?: StepVerdict | undefined;
  /** Asks the engine for this state. Missing if it is not in the editor's text. */
  request: () => Request | undefined;
  /** Shows what led to it. For the input of the passes, that shows them all. */
  show: () => void;
}

export interface Moments {
  isLog: boolean;
  length: number;
  /** A log can have a hundred thousand, so each is made only to be drawn. */
  at: (position: number) => Moment | undefined;
  /** The position of the one on view. It is 0 for all passes together, and -1 for an idle one. */
  current: number;
  /** The passes that changed nothing. */
  idle: string[];
}

export const moments = computed<Moments | undefined>(() => {
  const isLog = states.value.length > 2 && (choice.value.against !== undefined || !ofPasses.value);
  return isLog ? ofLog() : ofPasses.value;
});

/** A single pass needs no timeline, and a lesson is about the pass that it names. */
const ofPasses = computed<Moments | undefined>(() => {
  const { work, answer } = lastGood.value ?? {};
  const { shader, against, step: shown } = currentView.value;
  if (!work || !answer || against !== undefined) return undefined;
  const ran = answer.steps.flatMap(({ counts, idle }, index) =>
    counts ? { counts, idle, index, name: stepName(work.steps, index) } : [],
  );
  const busy = ran.filter(({ idle }) => !idle);
  const isWanted = (busy.length > 0 && ran.length > 1 && !isCourse) || pinned.value;
  if (!isWanted && shown === undefined) return undefined;

  const upTo = (end: number) => () => ({
    steps: work.steps.slice(0, end),
    view: { ...DEFAULT_VIEW, shader },
  });
  const { removed = 0, changed = 0, moved = 0, unchanged = 0 } = busy[0]?.counts ?? {};
  const input = {
    name: "input",
    instructions: busy[0]
      ? removed + changed + moved + unchanged
      : (shaders.value?.shaders[shader]?.instructions ?? 0),
    request: upTo(0),
    show: () => setView({ step: undefined }),
  };
  const later = busy.map(({ counts, index, name }) => ({
    name,
    instructions: counts.added + counts.changed + counts.moved + counts.unchanged,
    request: upTo(index + 1),
    show: () => setView({ step: index }),
  }));
  const all = [input, ...later];
  const position = busy.findIndex(({ index }) => index === shown) + 1;
  return {
    isLog: false,
    length: all.length,
    at: (position) => all[position],
    current: shown !== undefined && position === 0 ? -1 : position,
    idle: ran.filter(({ idle }) => idle).map(({ name }) => name),
  };
});

const idleInLog = computed(() =>
  states.value.flatMap((shader) => {
    const { idlePasses = [], trailingPasses = [] } = shaders.value?.shaders[shader] ?? {};
    return [...idlePasses, ...trailingPasses];
  }),
);

function ofLog(): Moments {
  const [chain, all, verdicts] = [states.value, shaders.value?.shaders ?? [], blame.value?.steps];
  const at = (position: number): Moment | undefined => {
    const shader = chain[position] ?? -1;
    const info = all[shader];
    if (!info) return undefined;
    // All states get the inputs that the first one asks for.
    const whole = { ...DEFAULT_VIEW, shader, against: position > 0 ? chain[0] : undefined };
    return {
      name: info.label ?? `dump ${shader + 1}`,
      instructions: info.instructions,
      verdict: verdicts?.get(shader),
      request: () => {
        const view = log.value ? inExcerpt(shader) : whole;
        return view && { steps: [], view };
      },
      show: () => void choose({ shader, against: chain[position - 1] }),
    };
  };
  const current = chain.indexOf(choice.value.shader);
  return { isLog: true, length: chain.length, at, current, idle: idleInLog.value };
}

/** Of a large log, the editor has only the states on view. */
function inExcerpt(shader: number): Request["view"] | undefined {
  const view = lastGood.value?.work.view;
  if (shader === choice.value.shader) return view;
  return view?.against !== undefined && shader === choice.value.against
    ? { ...DEFAULT_VIEW, shader: view.against }
    : undefined;
}

/** What is on view may be a part of its pass, or an idle one. */
export function titleOf({ isLog, at, current }: Moments, position: number): string {
  if (!isLog && position === 0) return "All passes";
  const name = at(position)?.name ?? "";
  const isSettled = lastGood.value?.work.view.step === currentView.value.step;
  return !isLog && position === current && isSettled ? (shownStep.value ?? name) : name;
}

/** Goes so many states on or back, and stops at either end. */
export function scrub(by: number): void {
  if (!moments.value) return;
  const { at, current, length } = moments.value;
  const next = Math.max(0, Math.min(current + by, length - 1));
  if (next !== current) at(next)?.show();
}
