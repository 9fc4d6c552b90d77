import type { JSX } from "preact";
import { toggle, wrapsLines } from "../state/appearance";
import { answered, comparison } from "../state/results";
import { currentView, setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { copy, download } from "../ui/transfer";
import { hasChanges, isCramped, isUnfolded, jumpToChange } from "./model";

export function DiffTools(): JSX.Element {
  const view = currentView.value;
  const text = comparison.value?.after.text;
  return (
    <>
      {answered.value && (
        <span class="engine-time quiet wide-only" title="The engine's time for this result">
          {Math.ceil(answered.value.answer.millis)} ms
        </span>
      )}
      <span class="spacer" />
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
        <IconButton
          icon="wrap"
          label="Wrap long lines"
          pressed={wrapsLines.value}
          onClick={() => toggle(wrapsLines)}
        />
        {!isCramped.value && (
          <span class="segments">
            {[false, true].map((unified) => (
              <button
                type="button"
                aria-pressed={view.unified === unified}
                onClick={() => setView({ unified })}
              >
                {unified ? "Unified" : "Side by side"}
              </button>
            ))}
          </span>
        )}
        <IconButton
          icon="copy"
          label="Copy the result"
          disabled={!text}
          onClick={() => copy(text ?? "", "Result copied.")}
        />
        <IconButton
          icon="download"
          label="Download the result"
          disabled={!text}
          onClick={() => download(text ?? "", "result.nir")}
        />
      </span>
    </>
  );
}
