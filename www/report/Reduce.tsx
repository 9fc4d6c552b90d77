import { signal, untracked, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { aboutInput, checker, RUNNER_FAILED } from "../engine/workers";
import { verdict } from "../state/checking";
import { wantsReduction } from "../state/dialogs";
import { openWork } from "../state/open";
import { answered } from "../state/results";
import { work } from "../state/work";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { count } from "../ui/words";

interface Progress {
  /** The instructions at the start, and now. */
  original: number;
  instructions: number;
  attempts: number;
}

const progress = signal<Progress>();
const outcome = signal<string>();
let isWanted = false;

function stop(): void {
  isWanted = false;
}

/** Replaces the work with the best result, also when it is stopped. Back brings the original back. */
async function reduce(op: string | undefined): Promise<void> {
  const asked = work.value;
  isWanted = true;
  outcome.value = undefined;
  progress.value = { original: 0, instructions: 0, attempts: 0 };
  const start = (await checker.ask(
    (api) => api.startReducing(asked, op),
    aboutInput(asked.input),
  )) ?? {
    Err: RUNNER_FAILED,
  };
  const original = "Ok" in start ? start.Ok : 0;
  let state = { instructions: original, attempts: 0, isDone: "Err" in start };
  while (isWanted && !state.isDone) {
    progress.value = { original, ...state };
    state = (await checker.ask((api) => api.advanceReducing())) ?? { ...state, isDone: true };
  }
  const input = await checker.ask((api) => api.finishReducing());
  progress.value = undefined;
  if (input === undefined) {
    outcome.value = `Not reduced: ${"Err" in start ? start.Err : RUNNER_FAILED}.`;
    return;
  }
  outcome.value = `${state.isDone ? "Reduced" : "Stopped, and reduced"} from ${count(original)} to ${count(state.instructions)} instructions.`;
  const { steps, view, note = "" } = work.value;
  const sides = view.against === undefined ? { shader: 0 } : { shader: 1, against: 0 };
  const reduced = { input, steps, note, view: { ...view, ...sides } };
  openWork({ kind: "made", source: "Reduced", work: reduced }, "the reduced shader");
}

export function Reduce(): JSX.Element {
  const ops = useSignal<string[]>([]);
  const chosen = useSignal("");
  useEffect(() => {
    outcome.value = undefined;
    return stop;
  }, []);
  useSignalEffect(() => {
    const asked = answered.value?.work;
    if (!asked) return;
    void checker
      .ask((api) => api.ops(asked), aboutInput(asked.input))
      .then((names = []) => {
        ops.value = names;
      });
  });
  useSignalEffect(() => {
    if (!wantsReduction.value || verdict.value?.state !== "differs") return;
    wantsReduction.value = false;
    untracked(() => void reduce(undefined));
  });
  const fails = verdict.value?.state === "differs";
  const running = progress.value;
  return (
    <section class="reduce" aria-label="Reduce">
      <h3>Make it smaller</h3>
      <div class="report-actions">
        <select
          aria-label="What to keep"
          value={chosen.value}
          disabled={!!running}
          onChange={({ currentTarget }) => {
            chosen.value = currentTarget.value;
          }}
        >
          <option value="">{fails ? "Keep the check failing" : "Choose an op to keep"}</option>
          {ops.value.map((op) => (
            <option value={op}>Keep {op}</option>
          ))}
        </select>
        <button
          type="button"
          class="button"
          disabled={!running && !fails && !chosen.value}
          onClick={() => (running ? stop() : reduce(chosen.value || undefined))}
        >
          <Icon name={running ? "stop" : "scissors"} />
          {running ? "Stop" : "Reduce"}
        </button>
      </div>
      {running && (
        <progress
          aria-label="Instructions removed"
          max={running.original || 1}
          value={running.original - running.instructions}
        />
      )}
      <p class="quiet" role="status" aria-busy={!!running}>
        {running?.original ? (
          `${count(running.instructions)} of ${count(running.original)} instructions left after ${count(running.attempts)} attempts`
        ) : (
          <Message text={outcome.value ?? "Removes all that the problem does not need."} />
        )}
      </p>
    </section>
  );
}
