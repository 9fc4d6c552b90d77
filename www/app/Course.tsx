import type { JSX } from "preact";
import { moveBy, place } from "../course/address";
import { Contents } from "../course/Contents";
import { LessonPanel } from "../course/LessonPanel";
import { lessons, readLessons } from "../course/lessons";
import { isProgressUnsaved } from "../course/progress";
import { followPlace } from "../course/stage";
import { keepOffline } from "../offline/register";
import { type Panel, showsInput, showsPasses } from "../state/appearance";
import { CourseBar } from "./CourseBar";
import { addShortcuts } from "./shortcuts";
import { Workspace } from "./Workspace";
import "../course/course.css";
import "../course/lesson.css";

void readLessons().then(keepOffline);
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
      {isProgressUnsaved.value && (
        <p class="banner warning" role="alert">
          The browser’s storage is full or switched off, so your progress ends with the tab.
        </p>
      )}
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
