import type { JSX } from "preact";
import { isNarrow, toggle, wrapsLines } from "../state/appearance";
import { openDialog } from "../state/dialogs";
import { answered, comparison } from "../state/results";
import { currentView, setView } from "../state/work";
import { IconButton, Menu, MenuItem } from "../ui/Buttons";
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
        <SaveTools text={text} />
      </span>
    </>
  );
}

/** A phone has room for only one more button. */
function SaveTools({ text }: { text: string | undefined }): JSX.Element {
  const saveText = () => download(text ?? "", "result.nir");
  const saveFigure = () => openDialog("figure");
  return isNarrow.value && text ? (
    <Menu id="save" label="Save" icon="download" isIconOnly>
      <MenuItem title="Download the result" detail="As text" onClick={saveText} />
      <MenuItem title="Save as a figure" detail="As SVG or PNG" onClick={saveFigure} />
    </Menu>
  ) : (
    <>
      <IconButton icon="download" label="Download the result" disabled={!text} onClick={saveText} />
      {!isNarrow.value && (
        <IconButton icon="figure" label="Save as a figure" disabled={!text} onClick={saveFigure} />
      )}
    </>
  );
}
