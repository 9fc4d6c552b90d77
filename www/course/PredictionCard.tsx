import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Prediction, Trial } from "../wasm/workbench";
import type { LessonPosition } from "./address";
import { Outcome } from "./Outcome";
import { Phrase, Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { isChangeMade, show } from "./stage";

/** The student commits to an answer. If it can be tried out, it stands from then on. */
export function PredictionCard(props: LessonPosition & { prediction: Prediction }): JSX.Element {
  const { lesson, step, prediction } = props;
  const { choice, isDone } = progressOf(lesson, step);
  const isSettled = !!prediction.trial && isDone && (choice !== undefined || !lesson.fragment);
  return (
    <>
      <fieldset class="choices" disabled={isSettled}>
        <legend class="eyebrow">Predict</legend>
        {prediction.choices.map((text, index) => (
          <label>
            <input
              type="radio"
              name="prediction"
              checked={choice === index}
              onChange={() => record(lesson, step, { choice: index, chosen: text.markdown })}
            />
            <Phrase text={text} />
          </label>
        ))}
      </fieldset>
      {prediction.trial ? (
        <TryingOut {...props} trial={prediction.trial} isSettled={!!isSettled} />
      ) : (
        <p class="quiet">Your choice goes into the hand-in. You can change it until then.</p>
      )}
    </>
  );
}

interface TrialProps extends LessonPosition {
  prediction: Prediction;
  trial: Trial;
  isSettled: boolean;
}

function TryingOut({ lesson, step, prediction, trial, isSettled }: TrialProps): JSX.Element {
  const { choice } = progressOf(lesson, step);
  const hasChosen = choice !== undefined;
  useEffect(() => {
    // A prediction that may be handed in is not lost by making the change first.
    if (isChangeMade.value && (hasChosen || !lesson.fragment))
      record(lesson, step, { isDone: true });
  }, [isChangeMade.value, hasChosen]);
  const isRight = choice === trial.answer;
  const answer = prediction.choices[trial.answer];
  const verdict = isRight ? "As you predicted" : "Not what you predicted";
  return (
    <>
      {(hasChosen || isSettled) && (
        <p class="instruction">
          <b>Now find out.</b> <Phrase text={trial.instruction} />{" "}
          <button type="button" class="link" onClick={() => show(trial.changed.work)}>
            Do it for me
          </button>
        </p>
      )}
      <Outcome
        isGood={isRight}
        title={isSettled && (hasChosen ? verdict : "You tried it before predicting")}
      >
        {!isRight && answer && (
          <p class="prose">
            The answer: <Phrase text={answer} />.
          </p>
        )}
        <Prose text={step.afterwards} />
      </Outcome>
    </>
  );
}
