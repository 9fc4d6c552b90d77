import type { JSX } from "preact";
import { useId } from "preact/hooks";
import { RULES } from "../state/writing";
import type { OptionInfo } from "../wasm/nirlab";

interface Props {
  option: OptionInfo;
  value: string;
  isPointedAt: boolean;
  onChange: (value: string) => void;
  /** Rules have an editor of their own. */
  onEditRules: () => void;
}

export function OptionField({
  option,
  value,
  isPointedAt,
  onChange,
  onEditRules,
}: Props): JSX.Element {
  const id = useId();
  const shared = { id, "aria-describedby": `${id}-help` };
  const isRules = option.name === RULES;
  return (
    <div class="option" data-pointed={isPointedAt || undefined}>
      <label for={id} class="name">
        {option.name}
      </label>
      <span class="spacer" />
      {option.kind === "flag" && (
        <input
          {...shared}
          type="checkbox"
          checked={value === "true"}
          onChange={({ currentTarget }) => onChange(String(currentTarget.checked))}
        />
      )}
      {isRules && (
        <button type="button" class="link" aria-describedby={`${id}-help`} onClick={onEditRules}>
          {value ? "Edit and prove" : "Write rules"}
        </button>
      )}
      {(option.kind === "number" || (option.kind === "text" && !isRules)) && (
        // As text, a wrong value reaches the engine, which says what is wrong with it.
        <input
          {...shared}
          type="text"
          inputMode={option.kind === "number" ? "numeric" : "text"}
          autocomplete="off"
          value={value}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
      {option.sliderEnd !== undefined && (
        <input
          type="range"
          aria-label={`Slider for ${option.name}`}
          min={1}
          max={option.sliderEnd}
          value={value}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )}
      {option.kind === "choice" && (
        <select
          {...shared}
          value={value}
          onChange={({ currentTarget }) => onChange(currentTarget.value)}
        >
          {option.choices.map((choice) => (
            <option>{choice}</option>
          ))}
        </select>
      )}
      <small id={`${id}-help`}>{option.help}</small>
    </div>
  );
}
