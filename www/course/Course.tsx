import type { JSX } from "preact";
import { addShortcuts } from "../shell/shortcuts";
import { Workspace } from "../shell/Workspace";
import { type Panel, showsInput, showsPasses } from "../state/appearance";
import { moveBy, place } from "./address";
import { Contents } from "./Contents";
import { CourseBar } from "./CourseBar";
import { LessonPanel } from "./LessonPanel";
import { lessons, readLessons } from "./lessons";
import { followPlace } from "./stage";
import "./course.css";
import "./lesson.css";

void readLessons();
followPlace();
addShortcuts({ "[": () => moveBy(-1), "]": () => moveBy(1) });

/** The list of lessons, or a lesson beside the playground. */
export function Course(): JSX.Element {
  const panels: (Panel | false)[] = [
    "lesson",
    showsInput.value && "input",
    showsPasses.value && "passes",
    "result",
  ];
  return (
    <>
      <CourseBar />
      {!lessons.value ? (
        <p class="loading">Loading the course…</p>
      ) : place.value ? (
        <Workspace panels={panels.filter((name) => name !== false)}>
          <LessonPanel {...place.value} />
        </Workspace>
      ) : (
        <Contents lessons={lessons.value} />
      )}
    </>
  );
}
