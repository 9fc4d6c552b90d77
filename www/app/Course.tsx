import type { JSX } from "preact";
import { moveBy, place, wantedFragment } from "../course/address";
import { Contents } from "../course/Contents";
import { HandInDialog } from "../course/HandInDialog";
import { HomeworkBanner } from "../course/HomeworkBanner";
import { LessonPanel } from "../course/LessonPanel";
import { course } from "../course/lessons";
import { ReceivedPage } from "../course/ReceivedPage";
import { followPlace } from "../course/stage";
import { engine } from "../engine/workers";
import { keepOffline } from "../offline/register";
import { type Panel, showsInput, showsPasses } from "../state/appearance";
import { embedHas, isAuthoring } from "../state/embedding";
import { areRecordsUnsaved, openRecords } from "../state/records";
import { lazy } from "../ui/lazy";
import { CourseBar } from "./CourseBar";
import { addDialogs } from "./Dialogs";
import { addShortcuts } from "./shortcuts";
import { Workspace } from "./Workspace";
import "../course/course.css";
import "../course/lesson.css";
import "../course/homework.css";

const Author = lazy("the editor", async () => (await import("./Author")).Author);

const Target = lazy("the picture", async () => (await import("../picture/Target")).Target);

/** Within the editor of lessons, which has a bar of its own and never leads to the course. */
const isPreview = embedHas("preview");

await openRecords();
if (!isAuthoring) {
  // It loads while the lessons are read.
  void engine.ask(() => {});
  course.subscribe((read) => read && void keepOffline());
  followPlace();
  addDialogs({ handIn: HandInDialog });
  addShortcuts({ "[": () => moveBy(-1), "]": () => moveBy(1) });
}

export const Course = isAuthoring ? Author : Lessons;

/** The list of lessons, or a lesson beside the playground. */
function Lessons(): JSX.Element {
  const panels: (Panel | false)[] = [
    "lesson",
    showsInput.value && "input",
    showsPasses.value && "passes",
    "result",
  ];
  return (
    <>
      {!isPreview && <CourseBar />}
      {place.value?.lesson.fragment && <HomeworkBanner lesson={place.value.lesson} />}
      {areRecordsUnsaved.value && (
        <p class="banner warning" role="alert">
          The browser’s storage is full or switched off, so your progress ends with the tab.
        </p>
      )}
      {place.value ? (
        <Workspace panels={panels.filter((name) => name !== false)}>
          <LessonPanel {...place.value} Target={Target} />
        </Workspace>
      ) : wantedFragment.value ? (
        <ReceivedPage />
      ) : course.value ? (
        <Contents {...course.value} />
      ) : (
        <p class="loading">Loading the course…</p>
      )}
    </>
  );
}
