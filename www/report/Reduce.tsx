import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Job, startJob, useJob } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED, SLICE_MS, workbench } from "../engine/workers";
import { verdict } from "../state/checking";
import { openWork } from "../state/open";
import { answered } from "../state/results";
import { work } from "../state/work";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { count } from "../ui/words";
import type { Reduction } from "../wasm/workbench";

/** With the number of instructions at the start. */
type Progress = Reduction & { original: number };

/**
 * Replaces the work with the best result, also when `goesOn` has ended it early, and says how it went.
 * Back brings the original back.
 */
async function reduce(job: Job, op: string | undefined, goesOn: (state: Progress) => boolean) {
  const asked = work.value;
  const start = await askRunner(job, "checks", asked, (runner) =>
    runner.startReducing(asked, op, asked.runInputs),
  );
  if (!start || "Err" in start) return `Not reduced: ${start?.Err ?? RUNNER_FAILED}.`;
  let state = { original: start.Ok, instructions: start.Ok, attempts: 0, isDone: false };
  while (!state.isDone && goesOn(state)) {
    const next = await job.ask(workbench, (api) => api.checks.advanceReducing(SLICE_MS));
    state = { ...state, ...(next ?? { isDone: true }) };
  }
  const input = await job.ask(workbench, (api) => api.checks.finishReducing());
  if (input === undefined) return `Not reduced: ${RUNNER_FAILED}.`;
  const { steps, view, note = "", definitions = "" } = work.value;
  const sides = view.against === undefined ? { shader: 0 } : { shader: 1, against: 0 };
  const reduced = { input, steps, note, definitions, view: { ...view, ...sides } };
  openWork({ kind: "made", source: "Reduced", work: reduced }, "the reduced shader");
  return `${state.isDone ? "Reduced" : "Stopped, and reduced"} from ${count(state.original)} to ${count(state.instructions)} instructions.`;
}

/** With `startsAtOnce`, it reduces as soon as the check has failed. */
export function Reduce({ startsAtOnce }: { startsAtOnce: boolean }): JSX.Element {
  const asked = answered.value?.work;
  const ops = useJob(
    async (job) => asked && askRunner(job, "checks", asked, (runner) => runner.ops(asked)),
    [asked],
  );
  const chosen = useSignal("");
  const progress = useSignal<Progress>();
  const outcome = useSignal<string>();
  const isWanted = useRef(false);
  const start = () => {
    isWanted.current = true;
    outcome.value = undefined;
    progress.value = { original: 0, instructions: 0, attempts: 0, isDone: false };
    startJob(async (job) => {
      outcome.value = await reduce(job, chosen.value || undefined, (state) => {
        progress.value = state;
        return isWanted.current;
      });
      progress.value = undefined;
    });
  };
  const stop = () => {
    isWanted.current = false;
  };
  const fails = verdict.value?.state === "differs";
  const running = progress.value;
  useEffect(() => stop, []);
  useEffect(() => {
    if (startsAtOnce && fails && !running && !outcome.value) start();
  }, [fails]);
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
          {ops?.map((op) => (
            <option value={op}>Keep {op}</option>
          ))}
        </select>
        <button
          type="button"
          class="button"
          disabled={!running && !fails && !chosen.value}
          onClick={running ? stop : start}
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
