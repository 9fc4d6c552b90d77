import { compileAll } from "../engine/lessons";
import { workbench } from "../engine/workers";
import type { Grade, Work } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";

/** Gives nothing if the checker stops. */
export async function grade(
  lesson: CourseLesson,
  index: number,
  attempt: Work,
): Promise<Grade | undefined> {
  const { scene, exercise } = lesson.steps[index] ?? {};
  const own = [scene?.work.input ?? "", ...(exercise?.shownTests ?? [])];
  // A link with the answers has the text of hidden shaders too.
  const all = exercise?.shownTests.includes("")
    ? await workbench.ask((api) => api.sourcesOfLesson(lesson.markdown))
    : [];
  const sources = await compileAll([...own, ...(all ?? []), attempt.input].filter(Boolean));
  return workbench.ask((api) => api.grade(lesson.markdown, index, attempt, sources));
}
