import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

interface Props<Choice extends string> {
  state: Pick<Signal<Choice>, "value">;
  labels: Record<Choice, string>;
}

/** A row of buttons of which one is pressed. */
export function Segments<Choice extends string>({ state, labels }: Props<Choice>): JSX.Element {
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
