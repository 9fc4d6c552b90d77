import type { Signal } from "@preact/signals";
import type { JSX } from "preact";

const [MIN, MAX, STEP] = [10, 80, 5];

/** Drags the border between the input and the result. `share` is the input's, in percent. */
export function Splitter({ share }: { share: Signal<number> }): JSX.Element {
  const set = (percent: number) => {
    share.value = Math.round(Math.min(MAX, Math.max(MIN, percent)));
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label="Height of the input"
      aria-valuenow={share.value}
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const area = currentTarget.parentElement?.getBoundingClientRect();
        if (area && currentTarget.hasPointerCapture(pointerId)) {
          set((100 * (clientY - area.top)) / area.height);
        }
      }}
      onKeyDown={({ key }) => {
        if (key === "ArrowUp") set(share.value - STEP);
        if (key === "ArrowDown") set(share.value + STEP);
      }}
    />
  );
}
