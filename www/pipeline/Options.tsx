import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { editRules } from "../state/dialogs";
import { editStep, pointedAt } from "../state/steps";
import type { OptionInfo, StepSetting } from "../wasm/nirlab";
import { Correction } from "./Correction";
import { OptionField } from "./OptionField";

export const optionsOf = ({ pass }: StepSetting): OptionInfo[] =>
  catalog.passes.find(({ name }) => name === pass)?.options ?? [];

/** What was stored without its correction is from before those were on. */
export const settingOf = (step: StepSetting, option: OptionInfo): string =>
  step.options[option.name] ?? (option.closesHole ? "false" : option.default);

/** A step's options, with its correction first. */
export function Options({ step, index }: { step: StepSetting; index: number }): JSX.Element {
  const options = optionsOf(step);
  const correction = options.find((option) => option.closesHole);
  const field = (option: OptionInfo) => ({
    option,
    value: settingOf(step, option),
    isPointedAt: pointedAt.value?.pass === step.pass && pointedAt.value.option === option.name,
    onChange: (value: string) =>
      editStep(index, { options: { ...step.options, [option.name]: value } }),
  });
  return (
    <>
      {correction && <Correction {...field(correction)} />}
      {options
        .filter((option) => option !== correction)
        .map((option) => (
          <OptionField {...field(option)} onEditRules={() => editRules(index)} />
        ))}
    </>
  );
}
