import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { demonstration, invocation, runMode } from "../state/runs";
import { SIDES } from "../state/selection";
import { Message } from "../ui/Message";
import { Segments } from "../ui/Segments";
import { InputsForm } from "./InputsForm";
import { Results } from "./Results";
import { followRuns, format, run, runFailure, startRun, status, stopRun } from "./running";
import { Stepper } from "./Stepper";
import "./run.css";
import "./drawings.css";

/** Runs both sides on the same inputs. */
export function RunPanel(): JSX.Element {
  useEffect(followRuns, []);
  const last = run.value;
  const hasEnded = status.value === "stopped" || runFailure.value !== undefined;
  return (
    <div class="run">
      <InputsForm />
      <div class="run-output" aria-busy={status.value === "running"}>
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
        <Status />
        <div class="diff-titles">
          <span>Before</span>
          <span>After</span>
        </div>
        {last && (
          <div class="run-sides" data-outdated={status.value !== "done"} inert={hasEnded}>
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

function Status(): JSX.Element | null {
  if (status.value === "done") return null;
  const earlier = run.value && " What is below is from an earlier run.";
  if (runFailure.value) {
    return (
      <p class="banner error" role="alert">
        <span>
          Not run: <Message text={runFailure.value} />.{earlier}
        </span>
      </p>
    );
  }
  const isRunning = status.value === "running";
  return (
    <p class={`banner ${isRunning ? "at-work" : "warning"}`} role="status">
      {isRunning ? "Running…" : "Stopped."}
      {earlier}
      <button type="button" class="link" onClick={isRunning ? stopRun : startRun}>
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
