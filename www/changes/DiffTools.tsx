import type { JSX } from "preact";
import { showsLiveness } from "../state/analyses";
import { toggle, wrapsLines } from "../state/appearance";
import { isPlain } from "../state/listings";
import { setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { hasChanges, isCramped, isUnfolded, isUnified, jumpToChange } from "./model";

export function DiffTools(): JSX.Element {
  return (
    <span class="tools">
      <IconButton
        icon="up"
        label="Previous change (p)"
        disabled={!hasChanges.value}
        onClick={() => jumpToChange(-1)}
      />
      <IconButton
        icon="down"
        label="Next change (n)"
        disabled={!hasChanges.value}
        onClick={() => jumpToChange(1)}
      />
      <IconButton
        icon="fold"
        label="Fold unchanged lines"
        pressed={!isUnfolded.value}
        onClick={() => setView({ unfolded: !isUnfolded.value })}
      />
      {!isPlain.value && (
        <IconButton
          icon="wrap"
          label="Wrap long lines"
          pressed={wrapsLines.value}
          onClick={() => toggle(wrapsLines)}
        />
      )}
      {!isCramped.value && (
        <IconButton
          icon="rows"
          label="Unified"
          pressed={isUnified.value}
          onClick={() => setView({ unified: !isUnified.value })}
        />
      )}
      <LivenessButton />
    </span>
  );
}

export function LivenessButton(): JSX.Element {
  return (
    <IconButton
      icon="bars"
      label="Live ranges"
      pressed={showsLiveness.value}
      onClick={() => {
        toggle(showsLiveness);
        focusSoon(() => document.querySelector<HTMLElement>('.tools [aria-label="Live ranges"]'));
      }}
    />
  );
}
