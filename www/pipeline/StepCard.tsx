import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { catalog } from "../engine/client";
import { CountsBadge } from "../result/CountsBadge";
import { IconButton } from "../shell/Buttons";
import { Icon } from "../shell/Icon";
import { ProblemList } from "../shell/ProblemList";
import { currentSteps, currentView, editStep, moveStep, setSteps, setView } from "../state/work";
import type { StepReport, StepSetting } from "../wasm/nirlab";
import { OptionField } from "./OptionField";
import { Rounds } from "./Rounds";

const DRAG_TYPE = "application/x-nirlab-step";

interface Props {
  step: StepSetting;
  index: number;
  report: StepReport | undefined;
  startsFolded: boolean;
}

export function StepCard({ step, index, report, startsFolded }: Props): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  const pass = catalog.value?.passes.find(({ name }) => name === step.pass);
  const [chosen, setUnfolded] = useState<boolean>();
  const isUnfolded = step.on && (chosen ?? !startsFolded);
  const isShown = view.step === index;
  const isRemovable =
    steps.some((other, at) => other.pass === step.pass && at !== index) ||
    !catalog.value?.steps.some((usual) => usual.pass === step.pass);
  const remove = isRemovable && (
    <IconButton
      icon="trash"
      label={`Remove ${step.pass}`}
      onClick={() => setSteps(steps.toSpliced(index, 1))}
    />
  );
  return (
    <li
      class={`step ${step.on ? "on" : ""} ${isShown ? "shown" : ""}`}
      onDragOver={(event) =>
        event.dataTransfer?.types.includes(DRAG_TYPE) && event.preventDefault()
      }
      onDrop={({ dataTransfer }) => moveStep(Number(dataTransfer?.getData(DRAG_TYPE) || -1), index)}
    >
      <div class="step-head">
        <Handle name={step.pass} index={index} />
        <label title={pass?.summary}>
          <input
            type="checkbox"
            class="switch"
            checked={step.on}
            onChange={({ currentTarget }) => {
              setUnfolded(startsFolded && pass?.options.length ? true : undefined);
              editStep(index, { on: currentTarget.checked });
            }}
          />
          <span class="name">{step.pass}</span>
        </label>
        {!step.on && report?.applies && (
          <span class="applies" title="The shader has what this pass looks for">
            applies
          </span>
        )}
        {step.on && report && <Outcome index={index} report={report} />}
        {step.on ? (
          <button
            type="button"
            class="button square"
            aria-label={`Details of ${step.pass}`}
            title={report?.parts.length ? "Rounds" : "Details and options"}
            aria-expanded={isUnfolded}
            onClick={() => setUnfolded(!isUnfolded)}
          >
            <Icon name="right" />
          </button>
        ) : (
          remove
        )}
      </div>
      {isUnfolded && (
        <div class="step-body">
          <div class="about">
            <p class="quiet">{pass?.summary}</p>
            <MoveButton index={index} by={-1} />
            <MoveButton index={index} by={1} />
            {remove}
          </div>
          {report && !report.counts && <p class="quiet">Not run, because of an error.</p>}
          {report?.idle && <p class="idle">No change: {report.idle}.</p>}
          {!!report?.parts.length && <Rounds index={index} parts={report.parts} />}
          {pass?.options.map((option) => (
            <OptionField
              option={option}
              value={step.options[option.name] ?? option.default}
              onChange={(value) =>
                editStep(index, { options: { ...step.options, [option.name]: value } })
              }
            />
          ))}
        </div>
      )}
      {step.on && (
        <ProblemList problems={report?.problems ?? []} label={`Problems of ${step.pass}`} />
      )}
    </li>
  );
}

function Outcome({ index, report }: { index: number; report: StepReport }): JSX.Element {
  const isShown = currentView.value.step === index;
  if (!report.counts || report.idle) {
    return (
      <span class="quiet outcome" title={report.idle && `It ${report.idle}.`}>
        {report.idle ? "no change" : "not run"}
      </span>
    );
  }
  return (
    <button
      type="button"
      class="button outcome"
      title="View only this step"
      aria-pressed={isShown}
      onClick={() => setView({ step: isShown ? undefined : index })}
    >
      <CountsBadge counts={report.counts} />
    </button>
  );
}

function MoveButton({ index, by }: { index: number; by: -1 | 1 }): JSX.Element {
  const steps = currentSteps.value;
  return (
    <IconButton
      icon={by < 0 ? "arrowUp" : "arrowDown"}
      label={`Move ${steps[index]?.pass} ${by < 0 ? "up" : "down"}`}
      disabled={!steps[index + by]}
      onClick={() => move(index, by)}
    />
  );
}

/** The focus goes along, so that a key can be pressed again. */
function move(index: number, by: number): void {
  moveStep(index, index + by);
  queueMicrotask(() => document.querySelectorAll<HTMLElement>(".handle")[index + by]?.focus());
}

function Handle({ name, index }: { name: string; index: number }): JSX.Element {
  return (
    <button
      type="button"
      class="handle"
      draggable
      aria-label={`Reorder ${name}`}
      title="Drag, or press ↑ or ↓"
      onDragStart={({ dataTransfer, currentTarget }) => {
        dataTransfer?.setData(DRAG_TYPE, String(index));
        dataTransfer?.setDragImage(currentTarget.parentElement ?? currentTarget, 10, 16);
      }}
      onKeyDown={(event) => {
        const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!by) return;
        event.preventDefault();
        move(index, by);
      }}
    >
      <Icon name="grip" />
    </button>
  );
}
