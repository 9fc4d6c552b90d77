import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { compileIfSource } from "../engine/sources";
import { workbench } from "../engine/workers";
import { inputShare } from "../state/appearance";
import { demonstrate } from "../state/runs";
import { isWork, substance, work } from "../state/work";
import { Message } from "../ui/Message";
import type { Compiled, Grade, Work } from "../wasm/workbench";
import type { LessonPosition } from "./address";
import { Outcome } from "./Outcome";
import { Prose } from "./Prose";
import { progressOf, record } from "./progress";
import { attempt, showInstead } from "./stage";

const NO_ANSWER: Grade = {
  isSolved: false,
  message: "The checker stopped. Your attempt is kept, so try again.",
  counterexample: undefined,
};

/** Those of the texts that are source, each with what it compiles to. */
async function compileAll(texts: string[]): Promise<[string, Compiled][]> {
  const sources: [string, Compiled][] = [];
  for (const text of texts) {
    const compiled = await compileIfSource(text);
    if (compiled) sources.push([text, compiled]);
  }
  return sources;
}

export function ExerciseCard({ lesson, step, index }: LessonPosition): JSX.Element {
  /** The last attempt to be checked. It has no grade until that is over. */
  const checked = useSignal<{ attempt: string; grade?: Grade }>();
  const check = async () => {
    const [asked, handedIn] = [{ attempt: attempt.value }, work.value];
    checked.value = asked;
    const sources = await compileAll([step.scene.work.input, handedIn.input]);
    const grade = await workbench.ask((api) =>
      api.grade(lesson.markdown, index, handedIn, sources),
    );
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
