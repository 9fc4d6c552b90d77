import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Message } from "../shell/ProblemList";
import { SIDES } from "../state/selection";
import { InputsForm } from "./InputsForm";
import { Results } from "./Results";
import { followRuns, format, invocation, run, runFailure } from "./running";
import { Stepper } from "./Stepper";
import "./run.css";
import "./drawings.css";

const mode = signal<"results" | "steps">("results");

/** Runs both sides on the same inputs. */
export function RunPanel(): JSX.Element {
  useEffect(followRuns, []);
  const last = run.value;
  return (
    <div class="run">
      <InputsForm />
      <div class={`run-output ${runFailure.value ? "outdated" : ""}`}>
        <header class="run-bar">
          <Segments state={mode} labels={{ results: "Results", steps: "Step through" }} />
          {mode.value === "steps" && last && last.invocations > 1 && (
            <InvocationPicker count={last.invocations} />
          )}
          <span class="spacer" />
          <Segments
            state={format}
            labels={{ auto: "Auto", hex: "Hex", integer: "Integer", float: "Float" }}
          />
        </header>
        {runFailure.value && (
          <p class="banner error" role="alert">
            <span>
              Not run: <Message text={runFailure.value} />.
            </span>
          </p>
        )}
        <div class="diff-titles">
          <span>Before</span>
          <span>After</span>
        </div>
        {!last && !runFailure.value && <p class="loading">Running…</p>}
        {last && mode.value === "results" && <Results run={last} />}
        {last && mode.value === "steps" && (
          <div class="steppers">
            {SIDES.map((side) => (
              <Stepper side={side} ran={last[side]} />
            ))}
          </div>
        )}
      </div>
    </div>
  );
}

function Segments<Choice extends string>({
  state,
  labels,
}: {
  state: Signal<Choice>;
  labels: Record<Choice, string>;
}): JSX.Element {
  return (
    <span class="segments">
      {(Object.keys(labels) as Choice[]).map((choice) => (
        <button
          type="button"
          aria-pressed={state.value === choice}
          onClick={() => {
            state.value = choice;
          }}
        >
          {labels[choice]}
        </button>
      ))}
    </span>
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
        value={invocation.value}
        onInput={({ currentTarget }) => {
          if (currentTarget.value && currentTarget.checkValidity())
            invocation.value = currentTarget.valueAsNumber;
        }}
      />
      <span class="quiet">of 0 to {count - 1}</span>
    </label>
  );
}
