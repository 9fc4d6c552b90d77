// What a student has done. Each step has a record of its own.

import { change, recordOf } from "../state/records";
import { askToPersist } from "../state/storage";
import type { LessonStep, Work } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";

export interface Progress {
  /** Their work, if it differs from the step's own. */
  attempt?: Work | null;
  /** The shader that the attempt started from. A later release may bring another. */
  startedFrom?: string | null;
  isSeen?: boolean;
  choice?: number | undefined;
  /** The text of that choice. */
  chosen?: string;
  /** Of homework: its title, and when the answer last changed. By these, another version takes it over. */
  lesson?: string;
  time?: number;
  /** Whether the prediction has been tried, or the exercise solved. */
  isDone?: boolean;
  /** The last attempt that solved the exercise. Release 0.1.0 did not keep it. */
  solution?: Work;
}

export const HOMEWORK = "homework.";

export const keyOf = ({ fragment, name }: CourseLesson, step: LessonStep): string =>
  `${fragment ? HOMEWORK : "course."}${name}.${step.title}`;

export const progressOf = (lesson: CourseLesson, step: LessonStep): Progress =>
  recordOf<Progress>(keyOf(lesson, step));

export function record(lesson: CourseLesson, step: LessonStep, changes: Progress): void {
  if (changes.attempt || changes.choice !== undefined) askToPersist();
  const isAnswer = ["attempt", "choice", "solution"].some((field) => field in changes);
  const origin = { lesson: lesson.title, ...(isAnswer && { time: Date.now() }) };
  change(keyOf(lesson, step), { ...changes, ...(lesson.fragment && origin) });
}

export function isStepDone(lesson: CourseLesson, step: LessonStep): boolean {
  const { isDone, isSeen, choice } = progressOf(lesson, step);
  if (step.prediction && !step.prediction.trial) return choice !== undefined;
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
  const seen = lesson.steps.findLastIndex((step) => progressOf(lesson, step).isSeen);
  return isLessonDone(lesson) ? 0 : Math.max(seen, 0);
}
