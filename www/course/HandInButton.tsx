import type { JSX } from "preact";
import { openDialog } from "../state/dialogs";
import { isTask } from "./handIn";
import type { CourseLesson } from "./lessons";

interface Props {
  lesson: CourseLesson;
  look: "primary" | "outlined";
}

/** A lesson that asks nothing has nothing to hand in. */
export function HandInButton({ lesson, look }: Props): JSX.Element | null {
  if (!lesson.steps.some(isTask)) return null;
  return (
    <button type="button" class={`button ${look}`} onClick={() => openDialog("handIn")}>
      Hand in
    </button>
  );
}
