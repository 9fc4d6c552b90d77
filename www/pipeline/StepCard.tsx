import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CountsBadge } from "../code/CountsBadge";
import { ProblemList } from "../code/ProblemList";
import { walk } from "../state/analyses";
import { panel } from "../state/appearance";
import { editStep, pointedAt, removeStep, stepName } from "../state/steps";
import { currentSteps, currentView, isBlank, setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { Name } from "../ui/Name";
import type { StepReport, StepSetting } from "../wasm/nirlab";
import { focusInCard } from "./cards";
import { Options, settingOf } from "./Options";
import { dropSide, Handle, MoveButton } from "./Reorder";
import { Rounds } from "./Rounds";

interface Props {
  step: StepSetting;
  index: number;
  report: StepReport | undefined;
  startsFolded: boolean;
}

export function StepCard({ step, index, report, startsFolded }: Props): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  const pass = catalog.passes.find(({ name }) => name === step.pass);
  const [chosen, setUnfolded] = useState<boolean>();
  const isUnfolded = step.on && (chosen ?? !startsFolded);
  const isShown = view.step === index;
  const pointed = pointedAt.value?.pass === step.pass ? pointedAt.value : undefined;
  const name = stepName(steps, index);
  const correction = pass?.options.find((option) => option.closesHole);
  const isPublished = step.on && correction && settingOf(step, correction) === "false";
  const isRemovable =
    steps.some((other, at) => other.pass === step.pass && at !== index) ||
    !catalog.steps.some((usual) => usual.pass === step.pass);
  const remove = isRemovable && (
    <IconButton
      icon="trash"
      label={`Remove ${name}`}
      onClick={() => {
        removeStep(index);
        focusInCard(index, ".switch");
      }}
    />
  );
  return (
    <li class={`step ${step.on ? "on" : ""} ${isShown ? "shown" : ""}`} data-drop={dropSide(index)}>
      <div class="step-head" data-pointed={(pointed && !pointed.option) || undefined}>
        <Handle index={index} />
        <label title={pass?.summary}>
          <input
            type="checkbox"
            class="switch"
            aria-label={name}
            checked={step.on}
            onChange={({ currentTarget }) => {
              setUnfolded(startsFolded && pass?.options.length ? true : undefined);
              editStep(index, { on: currentTarget.checked });
            }}
          />
          <Name text={step.pass} />
          {name !== step.pass && <span class="quiet">{name.slice(step.pass.length)}</span>}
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
            aria-label={`Details of ${name}`}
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
      {isPublished && !isUnfolded && (
        <p class="published quiet">As published, with its known hole</p>
      )}
      {step.on && report?.summary && <p class="published cost">{report.summary}</p>}
      {isUnfolded && (
        <div class="step-body">
          <div class="about">
            <p class="quiet">{pass?.summary}</p>
            <MoveButton index={index} by={-1} />
            <MoveButton index={index} by={1} />
            {remove}
          </div>
          {report && !report.counts && !isBlank.value && (
            <p class="quiet">Not run, because of an error.</p>
          )}
          {report?.idle && <p class="idle">No change: {report.idle}.</p>}
          {!!report?.parts.length && <Rounds index={index} parts={report.parts} />}
          {step.pass === catalog.constantsPass && report?.counts && <WorklistLink index={index} />}
          <Options step={step} index={index} />
        </div>
      )}
      {step.on && <ProblemList problems={report?.problems ?? []} label={`Problems of ${name}`} />}
    </li>
  );
}

function WorklistLink({ index }: { index: number }): JSX.Element {
  const open = () => {
    setView({ step: index, tab: "graph" });
    walk.value = { side: "before", variable: undefined, step: 0 };
    panel.value = "result";
  };
  return (
    <p>
      <button type="button" class="link" onClick={open}>
        Step through its worklist
      </button>
    </p>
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
