import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Prediction } from "../wasm/workbench";
import type { LessonPosition } from "./address";
import { Outcome } from "./Outcome";
import { Phrase, Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { isChangeMade, show } from "./stage";

/** The student commits to an answer, and learns the right one by trying it. Then it stands. */
export function PredictionCard({
  lesson,
  step,
  prediction,
}: LessonPosition & { prediction: Prediction }): JSX.Element {
  const { choice, isDone } = progressOf(lesson, step);
  const hasChosen = choice !== undefined;
  useEffect(() => {
    if (isChangeMade.value) record(lesson, step, { isDone: true });
  }, [isChangeMade.value]);
  const isRight = choice === prediction.answer;
  const answer = prediction.choices[prediction.answer];
  const verdict = isRight ? "As you predicted" : "Not what you predicted";
  return (
    <>
      <fieldset class="choices" disabled={isDone}>
        <legend class="eyebrow">Predict</legend>
        {prediction.choices.map((text, index) => (
          <label>
            <input
              type="radio"
              name="prediction"
              checked={choice === index}
              onChange={() => record(lesson, step, { choice: index })}
            />
            <Phrase text={text} />
          </label>
        ))}
      </fieldset>
      {(hasChosen || isDone) && (
        <p class="instruction">
          <b>Now find out.</b> <Phrase text={prediction.instruction} />{" "}
          <button type="button" class="link" onClick={() => show(prediction.changed.work)}>
            Do it for me
          </button>
        </p>
      )}
      <Outcome
        isGood={isRight}
        title={isDone && (hasChosen ? verdict : "You tried it before predicting")}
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
