import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Prediction } from "../wasm/workbench";
import type { Place } from "./address";
import { Outcome } from "./Outcome";
import { Phrase, Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { isChangeMade, show } from "./stage";

/** The student commits to an answer, and learns the right one by trying it. */
export function PredictionCard({
  lesson,
  step,
  prediction,
}: Place & { prediction: Prediction }): JSX.Element {
  const { choice, isDone } = progressOf(lesson, step).value;
  const hasChosen = choice !== undefined;
  const isTried = hasChosen && isChangeMade.value;
  useEffect(() => {
    if (isTried) record(lesson, step, { isDone: true });
  }, [isTried]);
  const isRight = choice === prediction.answer;
  return (
    <>
      <fieldset class="choices">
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
      {hasChosen && (
        <p class="instruction">
          <b>Now find out.</b> <Phrase text={prediction.instruction} />{" "}
          <button type="button" class="link" onClick={() => show(prediction.changed.work)}>
            Do it for me
          </button>
        </p>
      )}
      <Outcome
        isGood={isRight}
        title={isDone && (isRight ? "As you predicted" : "Not what you predicted")}
      >
        {!isRight && <Prose text={`The answer: ${prediction.choices[prediction.answer]}.`} />}
        <Prose text={step.afterwards ?? ""} />
      </Outcome>
    </>
  );
}
