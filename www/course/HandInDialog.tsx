import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { recall, remember } from "../state/storage";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import type { HandIn, LessonStep } from "../wasm/workbench";
import { place } from "./address";
import { answerTo, copyHandIn, gather, isTask, saveHandIn } from "./handIn";
import type { CourseLesson } from "./lessons";
import { progressOf } from "./progress";

/** As in src/limits.rs. */
const MAX_NAME = 100;

export function HandInDialog({ onClose }: { onClose: () => void }): JSX.Element | null {
  const lesson = place.value?.lesson;
  const name = useSignal(String(recall("localStorage", "studentName") ?? ""));
  const field = useRef<HTMLInputElement>(null);
  // Back can lead out of the lesson while the dialog is open.
  useEffect(() => (lesson?.fragment ? field.current?.focus() : onClose()), [lesson]);
  if (!lesson?.fragment) return null;
  const deliver = (means: (handIn: HandIn) => Promise<void>) => () => {
    if (field.current?.reportValidity()) void means(gather(lesson, name.value));
  };
  return (
    <Dialog title="Hand in" onClose={onClose}>
      <label class="student-name">
        Your name
        <input
          type="text"
          ref={field}
          required
          pattern=".*\S.*"
          maxLength={MAX_NAME}
          autocomplete="name"
          value={name.value}
          onInput={({ currentTarget }) => {
            name.value = currentTarget.value;
            remember("localStorage", "studentName", name.value);
          }}
        />
      </label>
      <ul class="answers" aria-label="Your answers">
        {lesson.steps.map(
          (step, index) =>
            isTask(step) && (
              <li>
                <span class="quiet">Step {index + 1}</span>
                <span>{step.title}</span>
                <Standing lesson={lesson} step={step} />
              </li>
            ),
        )}
      </ul>
      <p class="quiet">
        Nothing is sent from here. Give your teacher the file or the link, which holds your name and
        these answers as they are now. Of a solved exercise, it has your last right answer.
      </p>
      <div class="hand-in-actions">
        <button type="button" class="button primary" onClick={deliver(saveHandIn)}>
          <Icon name="download" />
          Save as a file
        </button>
        <button type="button" class="button outlined" onClick={deliver(copyHandIn)}>
          <Icon name="link" />
          Copy as a link
        </button>
      </div>
    </Dialog>
  );
}

function Standing({ lesson, step }: { lesson: CourseLesson; step: LessonStep }): JSX.Element {
  if (!answerTo(lesson, step)) return <b class="changed">No answer</b>;
  if (step.prediction) return <b class="note">Predicted</b>;
  const { solution } = progressOf(lesson, step);
  return solution ? <b class="added">Solved</b> : <b class="note">Attempted</b>;
}
