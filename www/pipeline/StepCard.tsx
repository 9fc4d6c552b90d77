import type { JSX } from "preact";
import { catalog } from "../engine/client";
import { CountsBadge } from "../result/CountsBadge";
import { IconButton } from "../shell/Buttons";
import { Icon } from "../shell/Icon";
import { ProblemList } from "../shell/ProblemList";
import { editStep, moveStep, setSteps, setView, work } from "../state/work";
import type { StepReport, StepSetting } from "../wasm/nirlab";
import { OptionField } from "./OptionField";

const DRAG_TYPE = "application/x-nirlab-step";

interface Props {
  step: StepSetting;
  index: number;
  report: StepReport | undefined;
}

export function StepCard({ step, index, report }: Props): JSX.Element {
  const { steps, view } = work.value;
  const pass = catalog.value?.passes.find(({ name }) => name === step.pass);
  const isShown = view.step === index;
  const isRepeated = steps.some((other, at) => other.pass === step.pass && at !== index);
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
            onChange={({ currentTarget }) => editStep(index, { on: currentTarget.checked })}
          />
          <span class="name">{step.pass}</span>
        </label>
        {!step.on && report?.applies && (
          <span class="applies" title="The shader has what this pass looks for">
            applies
          </span>
        )}
        {isRepeated && (
          <IconButton
            icon="trash"
            label={`Remove ${step.pass}`}
            onClick={() => setSteps(steps.toSpliced(index, 1))}
          />
        )}
      </div>
      {step.on && (
        <div class="step-body">
          <p class="quiet">{pass?.summary}</p>
          <div class="outcome">
            {report && !report.counts && <span class="quiet">Not run, because of an error.</span>}
            {report?.idle && <span class="idle">No change: {report.idle}.</span>}
            {report?.counts && !report.idle && (
              <button
                type="button"
                class="button counts-button"
                title="View only this step"
                aria-pressed={isShown}
                onClick={() => setView({ step: isShown ? undefined : index })}
              >
                <CountsBadge counts={report.counts} />
              </button>
            )}
            <span class="spacer" />
            <IconButton
              icon="up"
              label={`Move ${step.pass} up`}
              disabled={index === 0}
              onClick={() => move(index, -1)}
            />
            <IconButton
              icon="down"
              label={`Move ${step.pass} down`}
              disabled={index === steps.length - 1}
              onClick={() => move(index, 1)}
            />
          </div>
          {pass?.options.map((option) => (
            <OptionField
              option={option}
              value={step.options[option.name] ?? option.default}
              onChange={(value) =>
                editStep(index, { options: { ...step.options, [option.name]: value } })
              }
            />
          ))}
          <ProblemList problems={report?.problems ?? []} label={`Problems of ${step.pass}`} />
        </div>
      )}
    </li>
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
