import type { JSX } from "preact";
import { ProblemList } from "../code/ProblemList";
import { answered } from "../state/results";
import { stepName } from "../state/steps";
import { currentSteps, currentView } from "../state/work";
import { Options, optionsOf } from "./Options";

/** The active pass and its options in one line. That is the pass on view, or else the first with options. */
export function OptionStrip(): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  const withOptions = steps.findIndex((step) => step.on && optionsOf(step).length > 0);
  const index = view.step ?? (withOptions < 0 ? steps.findIndex(({ on }) => on) : withOptions);
  const step = steps[index];
  if (!step || view.against !== undefined) return <span class="spacer" />;
  const problems = answered.value?.answer.steps[index]?.problems ?? [];
  const errors = problems.filter(({ severity }) => severity === "error");
  return (
    <section class="option-strip" aria-label="Options">
      <h2 class="name">{stepName(steps, index)}</h2>
      <Options key={index} step={step} index={index} />
      <span class="quiet">{answered.value?.answer.steps[index]?.summary}</span>
      <ProblemList problems={errors} label="Problems of the pass" />
    </section>
  );
}
