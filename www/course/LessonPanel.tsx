import type { ComponentType, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Code } from "../code/Code";
import { MARKS } from "../code/marks";
import { isNarrow } from "../state/appearance";
import { isGuest } from "../state/embedding";
import { listings } from "../state/listings";
import { litLines } from "../state/selection";
import { Icon } from "../ui/Icon";
import type { LessonStep, Work } from "../wasm/workbench";
import { addressOf, follow, type LessonPosition, moveBy } from "./address";
import { ExerciseCard } from "./ExerciseCard";
import { HandInButton } from "./HandInButton";
import { course } from "./lessons";
import { PredictionCard } from "./PredictionCard";
import { Prose } from "./Prose";
import { isStepDone } from "./progress";
import { isEdited, reset } from "./stage";

interface Props extends LessonPosition {
  /** Draws the picture that an exercise asks for. */
  Target: ComponentType<{ work: Work }>;
}

export function LessonPanel({ Target, ...place }: Props): JSX.Element {
  const { lesson, step, index } = place;
  const article = useRef<HTMLElement>(null);
  useEffect(() => {
    // A frame that takes the focus as it loads would scroll the page around it.
    if (!isGuest || document.hasFocus())
      article.current?.focus({ focusVisible: false, preventScroll: true });
  }, [step]);
  return (
    <section class="panel lesson" aria-label="Lesson" data-about-inputs={isAboutInputs(step)}>
      <header class="panel-bar">
        <h2>{lesson.title}</h2>
        <span class="spacer" />
        <StepLinks {...place} />
      </header>
      <article
        key={`${lesson.title} ${index}`}
        ref={article}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
        tabIndex={0}
        aria-labelledby="step-title"
      >
        {lesson.fragment && index === 0 && lesson.summary.markdown && (
          <div class="opening">
            <Prose text={lesson.summary} />
          </div>
        )}
        <p class="eyebrow">
          {step.exercise ? "Exercise" : `Step ${index + 1} of ${lesson.steps.length}`}
        </p>
        <h3 id="step-title">{step.title}</h3>
        <Prose text={step.text} />
        {isNarrow.value && <LitLines />}
        {step.prediction && <PredictionCard {...place} prediction={step.prediction} />}
        {step.exercise?.target && <Target work={step.exercise.target} />}
        {step.exercise && <ExerciseCard key={lesson.name} {...place} />}
      </article>
      <Footer {...place} />
    </section>
  );
}

/** Whether the student may have to change the inputs of a run. */
function isAboutInputs({ scene, prediction, exercise }: LessonStep): boolean {
  if (exercise) return exercise.edit === "inputs";
  return !!prediction?.trial && prediction.trial.changed.work.runInputs !== scene.work.runInputs;
}

function StepLinks({ lesson, index: current }: LessonPosition): JSX.Element {
  return (
    <nav class="step-links" aria-label="Steps">
      {lesson.steps.map((step, index) => (
        <a
          href={addressOf(lesson, index)}
          onClick={follow}
          class={isStepDone(lesson, step) ? "done" : ""}
          title={step.title}
          aria-current={index === current ? "step" : undefined}
        >
          <span class="unseen">
            Step {index + 1}: {step.title}
            {isStepDone(lesson, step) && ", done"}
          </span>
        </a>
      ))}
    </nav>
  );
}

/** A narrow screen has the result in another tab, so the lesson quotes it. */
function LitLines(): JSX.Element | null {
  const { after } = listings.value;
  const numbers = [...(litLines.value?.after ?? [])].filter((line) => after.isShown(line));
  if (numbers.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="excerpt" aria-label="The lines in question" tabIndex={0}>
      {numbers.map((number) => (
        <div>
          <span class="quiet">{MARKS[after.marks[number] ?? " "]?.sign ?? " "} </span>
          <Code text={after.line(number).trim().replace(/ +/g, " ")} />
        </div>
      ))}
    </section>
  );
}

function Footer(place: LessonPosition): JSX.Element {
  const { lesson, step, index } = place;
  const all = course.value?.lessons ?? [];
  const nextLesson = all[all.indexOf(lesson) + 1];
  const isLast = index === lesson.steps.length - 1;
  const look = isStepDone(lesson, step) ? "primary" : "outlined";
  return (
    <footer>
      <button type="button" class="button" disabled={index === 0} onClick={() => moveBy(-1)}>
        <Icon name="left" />
        Back
      </button>
      <button
        type="button"
        class="button"
        title="Put this step’s shader, passes and inputs back"
        disabled={!isEdited.value}
        onClick={() => reset(place)}
      >
        Reset
      </button>
      <span class="spacer" />
      {isLast && lesson.fragment ? (
        <HandInButton lesson={lesson} look={look} />
      ) : (
        <a
          class={`button ${look}`}
          href={isLast ? addressOf(nextLesson) : addressOf(lesson, index + 1)}
          onClick={follow}
        >
          {!isLast ? "Next" : nextLesson ? "Next lesson" : "All lessons"}
          <Icon name="right" />
        </a>
      )}
    </footer>
  );
}
