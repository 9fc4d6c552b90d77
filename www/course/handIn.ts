// Gathers a student's answers, and packs them as a file or a link.

import { workbench } from "../engine/workers";
import { pageAddress } from "../state/embedding";
import { isWork } from "../state/work";
import { fileName } from "../ui/fileName";
import { notify } from "../ui/notices";
import { download, reserveClipboard } from "../ui/transfer";
import { count } from "../ui/words";
import type { HandIn, LessonStep, PackedHandIn, StepAnswer } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";
import { progressOf } from "./progress";

export const isTask = (step: LessonStep): boolean => !!(step.exercise ?? step.prediction);

/** Of an exercise, it is the last answer that was right, or else the attempt as it stands. */
export function answerTo(lesson: CourseLesson, step: LessonStep): StepAnswer | undefined {
  const { choice, solution, attempt } = progressOf(lesson, step);
  const chosen = choice === undefined ? undefined : step.prediction?.choices[choice]?.markdown;
  if (chosen !== undefined) return { step: step.title, choice: chosen };
  const work = step.exercise && [solution, attempt].find(isWork);
  if (!work) return undefined;
  const { input, steps, runInputs = "" } = work;
  return { step: step.title, attempt: { input, steps, runInputs } };
}

export function gather(lesson: CourseLesson, name: string): HandIn {
  const answers = lesson.steps.flatMap((step) => answerTo(lesson, step) ?? []);
  return { name: name.trim(), lesson: lesson.title, fingerprint: lesson.name, answers };
}

/** If there is none, a notice has said why. */
async function pack(handIn: HandIn): Promise<PackedHandIn | undefined> {
  const reply = await workbench.ask((api) => api.packHandIn(handIn, pageAddress));
  if (reply && "Ok" in reply) return reply.Ok;
  const reason = reply?.Err ?? "the code that makes it has stopped";
  notify(`No hand-in was made: ${reason}. Your answers are kept.`, { isError: true });
  return undefined;
}

export async function saveHandIn(handIn: HandIn): Promise<void> {
  const packed = await pack(handIn);
  const name = fileName(`${handIn.name} ${handIn.lesson}`, "json");
  if (packed) download(packed.file, name, "application/json");
}

export async function copyHandIn(handIn: HandIn): Promise<void> {
  const copy = reserveClipboard();
  const link = (await pack(handIn))?.link;
  await copy(link, link && `Link copied, ${count(link.length)} characters. Now send it.`);
}
