// The ways to move a step: two buttons, and a handle for a mouse, a finger or the arrow keys.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { moveStep, stepName } from "../state/steps";
import { currentSteps } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { cardAt, focusInCard } from "./cards";

const drag = signal<{ from: number; to: number }>();

/** The side of this card on which the one that is being dragged would land. */
export function dropSide(index: number): "above" | "below" | undefined {
  if (drag.value?.to !== index || drag.value.from === index) return undefined;
  return drag.value.from > index ? "above" : "below";
}

export function MoveButton({ index, by }: { index: number; by: -1 | 1 }): JSX.Element {
  const steps = currentSteps.value;
  const direction = by < 0 ? "up" : "down";
  const move = () => {
    moveStep(index, index + by);
    focusInCard(index + by, `[aria-label$=" ${direction}"]:enabled`, ".handle");
  };
  return (
    <IconButton
      icon={by < 0 ? "arrowUp" : "arrowDown"}
      label={`Move ${stepName(steps, index)} ${direction}`}
      disabled={!steps[index + by]}
      onClick={move}
    />
  );
}

export function Handle({ index }: { index: number }): JSX.Element {
  const moveTo = (to: number) => {
    if (!currentSteps.value[to]) return;
    moveStep(index, to);
    focusInCard(to, ".handle");
  };
  return (
    <button
      type="button"
      class="handle"
      aria-label={`Reorder ${stepName(currentSteps.value, index)}`}
      title="Drag, or press ↑ or ↓"
      onPointerDown={({ currentTarget, pointerId }) => {
        currentTarget.setPointerCapture(pointerId);
        drag.value = { from: index, to: index };
      }}
      onPointerMove={({ clientY }) => {
        if (drag.value) drag.value = { from: index, to: cardAt(clientY) };
      }}
      onPointerUp={() => moveTo(drag.value?.to ?? index)}
      onLostPointerCapture={() => {
        drag.value = undefined;
      }}
      onKeyDown={(event) => {
        const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (!by) return;
        event.preventDefault();
        moveTo(index + by);
      }}
    >
      <Icon name="grip" />
    </button>
  );
}
