import type { JSX } from "preact";
import { reveal } from "../state/input";
import { openFiles } from "../state/open";
import { FileButton } from "../ui/Buttons";

/** Stands in for the result while the editor is empty. */
export function Invitation(): JSX.Element {
  return (
    <div class="invitation">
      <h3>Paste some NIR to begin</h3>
      <p class="quiet">
        A dump, a few lines of one, or a whole <code>NIR_DEBUG=print</code> log. You can also drop a
        file anywhere on the page.
      </p>
      <div>
        <button type="button" class="button primary" onClick={() => reveal({ from: 0, to: 0 })}>
          Go to the editor
        </button>
        <FileButton icon="open" onPick={openFiles} multiple>
          Open a file
        </FileButton>
      </div>
    </div>
  );
}
