import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

export function Check({ label, state }: { label: string; state: Signal<boolean> }): JSX.Element {
  return (
    <label>
      <input
        type="checkbox"
        checked={state.value}
        onChange={() => {
          state.value = !state.value;
        }}
      />
      {label}
    </label>
  );
}
