import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { askHelp } from "../engine/helpClient";
import { Message } from "../shell/ProblemList";
import { inputShare, panel } from "../state/appearance";
import { work } from "../state/work";
import type { Grade } from "../wasm/workbench";
import type { Place } from "./address";
import { Outcome } from "./Outcome";
import { Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { attempt } from "./stage";

const NO_ANSWER: Grade = {
  isSolved: false,
  message: "The checker stopped. Your attempt is kept, so try again.",
  counterexample: undefined,
};

export function ExerciseCard({ lesson, step, index }: Place): JSX.Element {
  /** The last attempt to be checked. It has no grade until that is over. */
  const checked = useSignal<{ attempt: string; grade?: Grade }>();
  const check = async () => {
    const [asked, handedIn] = [{ attempt: attempt.value }, work.value];
    checked.value = asked;
    const grade =
      (await askHelp((api) => api.grade(lesson.markdown, index, handedIn))) ?? NO_ANSWER;
    if (grade.isSolved) record(lesson, step, { isDone: true });
    if (checked.value === asked) checked.value = { ...asked, grade };
  };
  const runOn = (runInputs: string) => {
    work.value = { ...work.value, runInputs, view: { ...work.value.view, tab: "run" } };
    checked.value = { ...checked.value, attempt: attempt.value };
    panel.value = "result";
    inputShare.value = 45;
  };

  const isChecking = checked.value && !checked.value.grade;
  const grade = checked.value?.grade;
  const isOutdated = checked.value?.attempt !== attempt.value;
  const wasSolved = progressOf(lesson, step).value.isDone && !checked.value;
  const isSolved = grade?.isSolved ?? !!wasSolved;
  const failure = isOutdated ? "Your last attempt" : "Not yet";
  return (
    <>
      {step.hint && (
        <details class="hint">
          <summary>Hint</summary>
          <Prose text={step.hint} />
        </details>
      )}
      <button
        type="button"
        class={`button check ${isSolved ? "outlined" : "primary"}`}
        onClick={check}
      >
        {isChecking ? "Checking…" : "Check my answer"}
      </button>
      <Outcome isGood={isSolved} title={isSolved ? "Solved" : grade && failure}>
        {grade && (
          <p class="prose">
            <Message text={grade.message} />
          </p>
        )}
        {grade?.counterexample && (
          <button type="button" class="link" onClick={() => runOn(grade.counterexample ?? "")}>
            Run it on those inputs
          </button>
        )}
        {isSolved && <Prose text={step.afterwards ?? ""} />}
      </Outcome>
    </>
  );
}
