import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { inputShare } from "../state/appearance";
import { demonstrate } from "../state/runs";
import { isWork, substance, work } from "../state/work";
import { Message } from "../ui/Message";
import { counted } from "../ui/words";
import type { Exercise, Grade, Work } from "../wasm/workbench";
import type { LessonPosition } from "./address";
import { grade as gradeAttempt } from "./grading";
import { Outcome } from "./Outcome";
import { Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { attempt, showInstead } from "./stage";

const NO_ANSWER: Grade = {
  isSolved: false,
  message: "The checker stopped. Your attempt is kept, so try again.",
  counterexample: undefined,
};

export function ExerciseCard({ lesson, step, index }: LessonPosition): JSX.Element {
  /** The last attempt to be checked. It has no grade until that is over. */
  const checked = useSignal<{ attempt: string; grade?: Grade }>();
  const check = async () => {
    const [asked, handedIn] = [{ attempt: attempt.value }, work.value];
    checked.value = asked;
    const grade = await gradeAttempt(lesson, index, handedIn);
    if (grade?.isSolved) record(lesson, step, { isDone: true, solution: handedIn });
    if (checked.value === asked) checked.value = { ...asked, grade: grade ?? NO_ANSWER };
  };
  const { isDone, solution } = progressOf(lesson, step);
  // A tick without its solution says nothing of the attempt that is there now.
  useEffect(() => {
    if (isDone && !solution) void check();
  }, []);
  const runOn = (pair: Work) => {
    demonstrate(
      pair,
      "Before is a shader that is right, and after is the answer that you had checked.",
    );
    inputShare.value = 45;
  };

  const isChecking = checked.value && !checked.value.grade;
  const isOutdated = checked.value?.attempt !== attempt.value;
  const isSolved = isWork(solution) && substance(solution) === attempt.value;
  // A grade speaks of one attempt. A fault is still worth reading while it is being mended.
  const last = checked.value?.grade;
  const grade = isOutdated && (isSolved || last?.isSolved) ? undefined : last;
  const counterexample = !isOutdated && grade?.counterexample;
  const title = isOutdated ? "Your last attempt" : "Not yet";
  return (
    <>
      {step.exercise && <Terms {...step.exercise} />}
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
      <Outcome isGood={isSolved} title={isSolved ? "Solved" : grade && title}>
        {grade && (
          <p class="prose">
            <Message text={grade.message} />
          </p>
        )}
        {counterexample && (
          <button type="button" class="link" onClick={() => runOn(counterexample)}>
            Run it on those inputs
          </button>
        )}
        {isSolved && <Prose text={step.afterwards} />}
      </Outcome>
      {isWork(solution) && !isSolved && (
        <p class="quiet">
          An earlier answer of yours was right.{" "}
          <button
            type="button"
            class="link"
            onClick={() => showInstead(solution, "Your right answer is back.")}
          >
            Bring it back
          </button>
        </p>
      )}
    </>
  );
}

/** What an answer is held to, beyond the shader on view. */
function Terms({ statedRanges, shownTests }: Exercise): JSX.Element {
  const hidden = shownTests.filter((text) => !text).length;
  const shown = shownTests.filter(Boolean);
  return (
    <>
      {statedRanges.length > 0 && (
        <p class="quiet">It must be right for {statedRanges.join(", and ")}.</p>
      )}
      {shown.length > 0 && (
        <details class="hint">
          <summary>It is also checked on {counted(shown.length, "other shader")}</summary>
          <div class="prose">
            {shown.map((text, at) => (
              <>
                <p>Shader {at + 2}</p>
                {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
                <pre tabIndex={0}>
                  <code>{text}</code>
                </pre>
              </>
            ))}
          </div>
        </details>
      )}
      {hidden > 0 && (
        <p class="quiet">It is graded on {counted(hidden, "more shader")} that you cannot see.</p>
      )}
    </>
  );
}
