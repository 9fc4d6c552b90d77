import type { JSX } from "preact";
import { Code } from "../code/Code";
import { MARKS } from "../code/marks";
import { listings } from "../state/listings";
import { selectedLines, selection } from "../state/selection";
import type { Block } from "./model";

const MAX_LINES = 100;

/** The lines of the selected block, as the Changes tab has them. */
export function BlockCode({ side, node }: Block): JSX.Element {
  const listing = listings.value[side];
  const [first = 0, last = 0] = node.lines ?? [];
  const numbers = listing.shownLines(first, last + 1);
  const range = selectedLines.value;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="block-code" aria-label={`The code of ${node.name}`} tabIndex={0}>
      {numbers.slice(0, MAX_LINES).map((line) => {
        const mark = MARKS[listing.marks[line] ?? " "];
        const isSelected = range?.first === line && range.last === line;
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: Enter opens these lines in the Changes tab
          // biome-ignore lint/a11y/noStaticElementInteractions: likewise
          <div
            class={`line ${mark?.name ?? ""} ${isSelected ? "selected" : ""}`}
            data-side={side}
            data-line={line}
            onClick={() => {
              selection.value = { side, line };
            }}
          >
            {!listing.isPlain && <span class="number">{line + 1}</span>}
            <span class="sign">{mark?.sign}</span>
            <span class="text">
              <Code text={listing.line(line)} highlights={listing.highlights(line)} />
            </span>
          </div>
        );
      })}
      {numbers.length > MAX_LINES && (
        <p class="quiet">The Changes tab has the rest of this block.</p>
      )}
    </section>
  );
}
