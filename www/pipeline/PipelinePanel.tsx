import type { JSX } from "preact";
import { catalog } from "../engine/client";
import { Menu, MenuItem } from "../shell/Buttons";
import { choice, choose } from "../state/log";
import { answered } from "../state/results";
import { setSteps, work } from "../state/work";
import { StepCard } from "./StepCard";

export function PipelinePanel(): JSX.Element {
  const { steps, view } = work.value;
  const last = answered.value;
  // A report is about the step that was in its place when the engine was asked.
  const reportOf = (index: number) => {
    const [asked, now] = [last?.work.steps[index], steps[index]];
    return asked?.pass === now?.pass && asked?.on === now?.on
      ? last?.answer.steps[index]
      : undefined;
  };
  const isComparing = view.against !== undefined;
  return (
    <section class="panel passes" aria-label="Passes">
      <header class="panel-bar">
        <h2>Passes</h2>
        <span class="quiet">
          {isComparing ? "paused while comparing" : "run from top to bottom"}
        </span>
        <span class="spacer" />
        {isComparing ? (
          <button
            type="button"
            class="button"
            onClick={() => choose({ shader: choice.value.shader })}
          >
            Run
          </button>
        ) : (
          <AddMenu />
        )}
      </header>
      {!isComparing && (
        <ol class="steps">
          {steps.map((step, index) => (
            <StepCard step={step} index={index} report={reportOf(index)} />
          ))}
        </ol>
      )}
    </section>
  );
}

function AddMenu(): JSX.Element {
  const { passes = [], steps = [] } = catalog.value ?? {};
  return (
    <Menu id="add-pass" label="Add" icon="plus">
      {steps.map((step) => (
        <MenuItem
          title={step.pass}
          detail={passes.find((pass) => pass.name === step.pass)?.summary ?? ""}
          onClick={() => setSteps([...work.value.steps, { ...step, on: true }])}
        />
      ))}
    </Menu>
  );
}
