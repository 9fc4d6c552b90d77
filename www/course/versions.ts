// Brings a student's progress along when homework comes in a new version, as after a typo has been mended.
// Each version keeps records of its own, so an old link still shows what it showed.

import { workbench } from "../engine/workers";
import { change, recordNames, recordOf } from "../state/records";
import { isWork } from "../state/work";
import type { LessonStep, Work } from "../wasm/workbench";
import { grade } from "./grading";
import type { CourseLesson } from "./lessons";
import { HOMEWORK, keyOf, type Progress, progressOf } from "./progress";

const counterpart = (text: string, candidates: string[]) =>
  workbench.ask((api) => api.counterpart(text, candidates));

const hasAnswer = ({ choice, attempt, solution }: Progress) =>
  choice !== undefined || !!attempt || !!solution;

export async function carryProgress(lesson: CourseLesson): Promise<void> {
  const found = (
    await Promise.all([...otherVersions(lesson)].map((it) => match(lesson, it)))
  ).flat();
  for (const [index, step] of lesson.steps.entries()) {
    const own = progressOf(lesson, step);
    const records = found.filter(([at]) => at === index).map(([, progress]) => progress);
    const [latest] = records.filter(hasAnswer).sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
    if (latest && (!hasAnswer(own) || (latest.time ?? 0) > (own.time ?? 0))) {
      const answer = step.exercise
        ? await attemptIn(lesson, index, latest)
        : await choiceIn(step, latest);
      change(keyOf(lesson, step), { ...answer, lesson: lesson.title, time: latest.time ?? 0 });
    }
    if (!own.isSeen && records.some(({ isSeen }) => isSeen))
      change(keyOf(lesson, step), { isSeen: true, lesson: lesson.title });
  }
}

/** For each other fingerprint, the records of its steps by their titles. */
function otherVersions({ name: own }: CourseLesson): Iterable<Map<string, Progress>> {
  const versions = new Map<string, Map<string, Progress>>();
  for (const name of recordNames().filter((name) => name.startsWith(HOMEWORK))) {
    const [, fingerprint = "", ...title] = name.split(".");
    const steps = versions.get(fingerprint) ?? new Map();
    if (fingerprint !== own) versions.set(fingerprint, steps.set(title.join("."), recordOf(name)));
  }
  return versions.values();
}

/** Each record with its step's position, if they are of this lesson. */
async function match(
  lesson: CourseLesson,
  records: Map<string, Progress>,
): Promise<[number, Progress][]> {
  const titles = lesson.steps.map(({ title }) => title);
  const matched: [number, Progress][] = [];
  for (const [title, progress] of records) {
    const index = await counterpart(title, titles);
    if (index !== undefined) matched.push([index, progress]);
  }
  const title = [...records.values()].find((progress) => progress.lesson)?.lesson;
  if (title) return (await counterpart(title, [lesson.title])) === undefined ? [] : matched;
  // Earlier releases did not store the lesson's title. Then each step must fit, and its shader too.
  const fits = ([index, { startedFrom }]: [number, Progress]) =>
    !startedFrom || startedFrom === lesson.steps[index]?.scene.work.input;
  return matched.length === records.size && matched.every(fits) ? matched : [];
}

async function choiceIn(step: LessonStep, { choice, chosen }: Progress): Promise<Progress> {
  const choices = step.prediction?.choices.map(({ markdown }) => markdown) ?? [];
  const index = chosen === undefined ? choice : await counterpart(chosen, choices);
  const text = choices[index ?? -1];
  return text === undefined ? {} : { choice: index, chosen: text };
}

/** The exercise may have changed, so an answer that was right is checked again. */
async function attemptIn(lesson: CourseLesson, index: number, old: Progress): Promise<Progress> {
  const { scene, exercise } = lesson.steps[index] as LessonStep;
  const startedFrom = scene.work.input;
  const renewed = (work: Work | null | undefined): Work | undefined => {
    if (!isWork(work)) return undefined;
    return exercise?.edit === "shader" ? work : { ...work, input: startedFrom };
  };
  const [attempt, solution] = [renewed(old.attempt), renewed(old.solution)];
  const isDone = !!solution && !!(await grade(lesson, index, solution))?.isSolved;
  return { attempt: attempt ?? solution ?? null, startedFrom, ...(isDone && { isDone, solution }) };
}
