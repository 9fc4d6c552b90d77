import type { JSX } from "preact";
import { demonstration, invocation, runMode } from "../state/runs";
import { SIDES } from "../state/selection";
import { Message } from "../ui/Message";
import { Segments } from "../ui/Segments";
import { InputsForm } from "./InputsForm";
import { Results } from "./Results";
import { format, type Runs, useRuns } from "./running";
import { Stepper } from "./Stepper";
import "./run.css";
import "./drawings.css";

/** Runs both sides on the same inputs. */
export function RunPanel(): JSX.Element {
  const runs = useRuns();
  const { last, status } = runs;
  const hasEnded = status !== "running" && status !== "done";
  return (
    <div class="run">
      <InputsForm {...runs} />
      <div class="run-output" aria-busy={status === "running"}>
        <header class="run-bar">
          <Segments state={runMode} labels={{ results: "Results", steps: "Step through" }} />
          {runMode.value === "steps" && last && last.invocations > 1 && (
            <InvocationPicker count={last.invocations} />
          )}
          <span class="spacer" />
          <Segments
            state={format}
            labels={{ auto: "Auto", hex: "Hex", integer: "Integer", float: "Float" }}
          />
        </header>
        {demonstration.value && <p class="banner">{demonstration.value.caption}</p>}
        <Status {...runs} />
        <div class="diff-head">
          <span class="diff-title">Before</span>
          <span class="diff-title">After</span>
        </div>
        {last && (
          <div class="run-sides" data-outdated={status !== "done"} inert={hasEnded}>
            {runMode.value === "results" ? (
              <Results run={last} />
            ) : (
              <div class="steppers">
                {SIDES.map((side) => (
                  <Stepper side={side} ran={last[side]} />
                ))}
              </div>
            )}
          </div>
        )}
      </div>
    </div>
  );
}

function Status({ last, status, start, stop }: Runs): JSX.Element | null {
  if (status === "done") return null;
  const earlier = last && " What is below is from an earlier run.";
  if (typeof status === "object") {
    return (
      <p class="banner error" role="alert">
        <span>
          Not run: <Message text={status.failure} />.{earlier}
        </span>
      </p>
    );
  }
  const isRunning = status === "running";
  return (
    <p class={`banner ${isRunning ? "at-work" : "warning"}`} role="status">
      {isRunning ? "Running…" : "Stopped."}
      {earlier}
      <button type="button" class="link" onClick={isRunning ? stop : start}>
        {isRunning ? "Stop" : "Run again"}
      </button>
    </p>
  );
}

function InvocationPicker({ count }: { count: number }): JSX.Element {
  return (
    <label class="invocation">
      Invocation
      <input
        type="number"
        min={0}
        max={count - 1}
        value={invocation.value === "differing" ? 0 : invocation.value}
        onInput={({ currentTarget }) => {
          if (currentTarget.value && currentTarget.checkValidity())
            invocation.value = currentTarget.valueAsNumber;
        }}
      />
      <span class="quiet">of 0 to {count - 1}</span>
    </label>
  );
}
