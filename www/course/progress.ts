// What a student has done. Each step is stored by itself, and a write changes only what it names.

import { computed, type Signal, signal } from "@preact/signals";
import { isGuest } from "../state/embedding";
import { askToPersist, onStoredElsewhere, recall, remember } from "../state/storage";
import type { LessonStep, Work } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";

export interface Progress {
  /** Their work, if it differs from the step's own. */
  attempt?: Work | undefined;
  /** The shader that the attempt started from. A later release may bring another. */
  startedFrom?: string | undefined;
  isSeen?: boolean;
  choice?: number;
  /** Whether the prediction has been tried, or the exercise solved. */
  isDone?: boolean;
  /** The last attempt that solved the exercise. Release 0.1.0 did not keep it. */
  solution?: Work;
}

const known = new Map<string, Signal<Progress>>();

/** The steps whose progress the storage has refused. */
const refused = signal<string[]>([]);

export const isProgressUnsaved = computed(() => refused.value.length > 0 && !isGuest);

onStoredElsewhere((key) => {
  const progress = known.get(key);
  if (progress) progress.value = recall<Progress>("localStorage", key) ?? {};
});

const keyOf = ({ fragment, name }: CourseLesson, step: LessonStep) =>
  `${fragment ? "homework" : "course"}.${name}.${step.title}`;

export function progressOf(lesson: CourseLesson, step: LessonStep): Signal<Progress> {
  const key = keyOf(lesson, step);
  const progress = known.get(key) ?? signal(recall<Progress>("localStorage", key) ?? {});
  known.set(key, progress);
  return progress;
}

export function record(lesson: CourseLesson, step: LessonStep, changes: Progress): void {
  if (changes.attempt || changes.choice !== undefined) askToPersist();
  const [key, progress] = [keyOf(lesson, step), progressOf(lesson, step)];
  const others = refused.peek().filter((other) => other !== key);
  const stored = refused.peek().includes(key) ? undefined : recall<Progress>("localStorage", key);
  progress.value = { ...(stored ?? progress.peek()), ...changes };
  refused.value = remember("localStorage", key, progress.peek()) ? others : [...others, key];
}

export function isStepDone(lesson: CourseLesson, step: LessonStep): boolean {
  const { isDone, isSeen } = progressOf(lesson, step).value;
  return (step.exercise || step.prediction ? isDone : isSeen) ?? false;
}

/** A lesson is done when its exercises are. */
export function isLessonDone(lesson: CourseLesson): boolean {
  const exercises = lesson.steps.filter((step) => step.exercise);
  return (exercises.length > 0 ? exercises : lesson.steps).every((step) =>
    isStepDone(lesson, step),
  );
}

/** The step to go on with: the furthest that was seen, or the first of a lesson that is done. */
export function furthestStep(lesson: CourseLesson): number {
  const seen = lesson.steps.findLastIndex((step) => progressOf(lesson, step).value.isSeen);
  return isLessonDone(lesson) ? 0 : Math.max(seen, 0);
}
