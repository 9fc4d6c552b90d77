// Drives the playground: sets it up for the step on view, and keeps what the student makes of it.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { computedLater } from "../engine/jobs";
import { workbench } from "../engine/workers";
import { hideAnalyses, showsLiveness, walk, wantedBlock } from "../state/analyses";
import { inputShare, panel, showsInput, showsPasses, showsVerdict } from "../state/appearance";
import { begin } from "../state/history";
import { undoScope } from "../state/input";
import { listings } from "../state/listings";
import { onChangedElsewhere } from "../state/records";
import { answered, followWork } from "../state/results";
import { demonstration } from "../state/runs";
import { litLines, selection } from "../state/selection";
import { pointedAt } from "../state/steps";
import { isWork, substance, work } from "../state/work";
import { notify } from "../ui/notices";
import type { Analysis, Work } from "../wasm/workbench";
import { type LessonPosition, place } from "./address";
import { litBy } from "./lights";
import { progressOf, record } from "./progress";

/** The step that the playground has been set up for. */
const staged = signal<LessonPosition>();

export const attempt = computed(() => substance(work.value));

export const isEdited = computed(
  () => !!staged.value && attempt.value !== substance(staged.value.step.scene.work),
);

/** The step whose prediction the work on view tries out. */
const tried = computedLater(async (job) => {
  attempt.value;
  const current = staged.value;
  if (!current?.step.prediction?.trial) return undefined;
  const { lesson, index } = current;
  const isTried = await job.ask(workbench, (api) =>
    api.isTried(lesson.markdown, index, work.peek()),
  );
  return isTried ? current : undefined;
});

export const isChangeMade = computed(() => !!tried.value && tried.value === staged.value);

const sceneOnView = computed(() => {
  const step = staged.value?.step;
  return isChangeMade.value ? step?.prediction?.trial?.changed : step?.scene;
});

function showAnalysis(analysis: Analysis | undefined): void {
  batch(() => {
    hideAnalyses();
    if (analysis?.kind === "liveness") showsLiveness.value = true;
    else if (analysis?.kind === "dominance") wantedBlock.value = analysis.of;
    else if (analysis) {
      const variable = analysis.kind === "phis" ? analysis.of : undefined;
      walk.value = { side: "before", variable, step: 0 };
    }
  });
}

export function show(next: Work): void {
  begin({ kind: "made", source: "", work: next }, "restored");
}

/** Replaces the student's attempt, and offers to bring it back. */
export function showInstead(next: Work, message: string): void {
  const discarded = work.value;
  show(next);
  notify(message, { action: { label: "Undo", run: () => show(discarded) } });
}

export function reset({ step }: LessonPosition): void {
  showInstead(step.scene.work, "This step is as it started.");
}

/** The step as the student last left it, in this tab or another. */
function savedWork({ lesson, step }: LessonPosition): Work {
  const own = step.scene.work;
  const { attempt: saved, startedFrom } = progressOf(lesson, step);
  return isWork(saved) && startedFrom === own.input ? { ...saved, view: own.view } : own;
}

/** The attempt that is stored. Only a change from it is the student's doing. */
let recorded = "";

function showSaved(saved: Work): void {
  batch(() => {
    show(saved);
    recorded = attempt.peek();
  });
}

function firstDifference(from: Work, to: Work): typeof pointedAt.value {
  const changed = to.steps.find(
    (step, index) => JSON.stringify(step) !== JSON.stringify(from.steps[index]),
  );
  const old = from.steps.find(({ pass }) => pass === changed?.pass);
  const option = Object.keys(old?.options ?? {}).find(
    (name) => old?.options[name] !== changed?.options[name],
  );
  return changed && { pass: changed.pass, option };
}

function setUp(next: LessonPosition): void {
  const { lesson, step } = next;
  const { scene } = step;
  const last = answered.value;
  // Without this, the result would mark how the options differ from those of the last step.
  if (last) answered.value = { ...last, work: { ...last.work, steps: [] } };
  showSaved(savedWork(next));
  selection.value = undefined;
  undoScope.value = `${lesson.name} ${next.index}`;
  showsInput.value = scene.showsInput;
  inputShare.value = step.exercise && scene.work.view.tab !== "picture" ? 75 : 50;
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
    staged.value;
    untracked(() => {
      demonstration.value = undefined;
      if (!staged.value || attempt.value === recorded) return;
      recorded = attempt.value;
      const { lesson, step } = staged.value;
      const kept = isEdited.value ? work.value : null;
      record(lesson, step, { attempt: kept, startedFrom: kept && step.scene.work.input });
    });
  });

  onChangedElsewhere(() => {
    const saved = staged.value && savedWork(staged.value);
    if (saved && substance(saved) !== recorded) showSaved({ ...saved, view: work.value.view });
  });

  effect(() => {
    const { scene, prediction } = staged.value?.step ?? {};
    const changed = !isEdited.value && prediction?.trial?.changed;
    pointedAt.value = scene && changed ? firstDifference(scene.work, changed.work) : undefined;
  });

  effect(() => {
    const analysis = sceneOnView.value?.analysis;
    untracked(() => showAnalysis(analysis));
  });

  effect(() => {
    const patterns = sceneOnView.value?.lights ?? [];
    const { before, after } = listings.value;
    litLines.value = {
      before: litBy(patterns, before.mesaText, before.text),
      after: litBy(patterns, after.mesaText, after.text),
    };
  });
}
