import type { JSX } from "preact";
import { isGuest } from "../state/embedding";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { addressOf, follow, wantedName } from "./address";
import type { CourseLesson } from "./lessons";
import { Phrase } from "./Prose";
import { furthestStep, isLessonDone } from "./progress";
import { WEEKS, weekOf } from "./weeks";

export function Contents({
  lessons,
  failures,
}: {
  lessons: CourseLesson[];
  failures: string[];
}): JSX.Element {
  const isUnknown = wantedName.value && failures.length === 0;
  const problems = isUnknown ? [`There is no lesson \`${wantedName.value}\`.`] : failures;
  return (
    <main class="contents">
      <div>
        <h2>A compiler, one pass at a time</h2>
        <p>
          A GPU lacks much that a shader takes for granted, and its compiler makes up the
          difference. Each lesson follows real passes, and ends in an exercise that is checked by
          running it. You need one course on compilers, and nothing about GPUs.
        </p>
        {problems.map((problem) => (
          <p class="banner error" role="alert">
            <span>
              <Message text={problem} />
            </span>
          </p>
        ))}
        {WEEKS.map(({ title }, week) => (
          <section>
            <h3>
              <span class="eyebrow">Week {week + 1}</span> {title}
            </h3>
            <ol>
              {lessons.map(
                (lesson, index) =>
                  weekOf(lesson.number) === week && <Entry lesson={lesson} number={index + 1} />,
              )}
            </ol>
          </section>
        ))}
        {!isGuest && (
          <p class="for-teachers">
            <span>
              <b>Teaching a class?</b> Share a lesson of your own as a link, and grade what is
              handed in. It takes no server and no account. See the{" "}
              <a href="manual/course.html">notes for lecturers</a>.
            </span>
            <a class="button outlined" href="?lesson&write">
              Write a lesson
            </a>
          </p>
        )}
      </div>
    </main>
  );
}

function Entry({ lesson, number }: { lesson: CourseLesson; number: number }): JSX.Element {
  const [isDone, step, count] = [isLessonDone(lesson), furthestStep(lesson), lesson.steps.length];
  return (
    <li>
      <a href={addressOf(lesson, step)} onClick={follow} class={isDone ? "done" : ""}>
        <span class="badge">{isDone ? <Icon name="check" /> : number}</span>
        <b>{lesson.title}</b>
        <small>
          {isDone ? "Done" : step > 0 ? `At step ${step + 1} of ${count}` : `${count} steps`}
        </small>
        <Phrase text={lesson.summary} />
      </a>
    </li>
  );
}
