import type { JSX } from "preact";
import { Icon } from "../ui/Icon";
import { HandInButton } from "./HandInButton";
import type { CourseLesson } from "./lessons";

/** It stands outside the lesson's panel, where no lesson can write, and cannot be dismissed. */
export function HomeworkBanner({ lesson }: { lesson: CourseLesson }): JSX.Element {
  return (
    <aside class="banner homework-banner" aria-label="About this lesson">
      <Icon name="link" />
      <p>
        <b>Not part of the course.</b>{" "}
        <span class="wide-only">This lesson came in a link, and its words are its author’s.</span>
      </p>
      <HandInButton lesson={lesson} look="outlined" />
    </aside>
  );
}
