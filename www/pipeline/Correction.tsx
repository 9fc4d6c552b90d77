import type { JSX } from "preact";
import { useId } from "preact/hooks";
import type { OptionInfo } from "../wasm/nirlab";

interface Props {
  option: OptionInfo;
  value: string;
  isPointedAt: boolean;
  onChange: (value: string) => void;
}

const VERSIONS = { true: "Corrected", false: "As published" };

/** The switch for an option that closes a hole in a published algorithm. */
export function Correction({ option, value, isPointedAt, onChange }: Props): JSX.Element {
  const id = useId();
  return (
    <div class="option" data-pointed={isPointedAt || undefined}>
      <div class="segments" role="radiogroup" aria-label={option.name} aria-describedby={id}>
        {Object.entries(VERSIONS).map(([choice, label]) => (
          <label class="choice">
            <input
              type="radio"
              name={id}
              checked={value === choice}
              onChange={() => onChange(choice)}
            />
            {label}
          </label>
        ))}
      </div>
      <small id={id}>
        The correction is the option <span class="name">{option.name}</span>. {option.help}
      </small>
    </div>
  );
}
