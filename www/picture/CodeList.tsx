import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { Code } from "../code/Code";
import { listings } from "../state/listings";
import { type Side, selection } from "../state/selection";
import { Segments } from "../ui/Segments";
import { evenHeights, useViewport } from "../ui/useViewport";

const ROW_HEIGHT = 20;

/** One side's code, to pick the instruction whose value is drawn. */
export function CodeList(): JSX.Element {
  const side = useSignal<Side>(selection.peek()?.side ?? "after");
  const { ref, first, end, reveal } = useViewport<HTMLDivElement>(evenHeights(ROW_HEIGHT));
  const listing = listings.value[side.value];
  const chosen = selection.value?.side === side.value ? selection.value.line : undefined;
  const shown = useMemo(() => listing.shownLines(), [listing]);
  const firstValue = () => shown.findIndex((line) => listing.line(line).includes(" = "));
  const chosenRow = chosen === undefined ? undefined : shown.findIndex((line) => line >= chosen);
  useLayoutEffect(() => reveal(chosenRow ?? firstValue()), [chosen]);

  const select = (line: number | undefined) => {
    selection.value = line === undefined ? undefined : { side: side.value, line };
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    if (by === 0) select(undefined);
    else select(shown[chosenRow === undefined ? firstValue() : chosenRow + by]);
  };
  const lines = shown.slice(first, end);
  return (
    <section class="picture-code" aria-label="Code">
      <header>
        <Segments state={side} labels={{ before: "Before", after: "After" }} />
        <span class="quiet">Select a line to draw its value</span>
      </header>
      <div
        role="listbox"
        aria-label="Instructions"
        aria-activedescendant={lines.includes(chosen ?? -1) ? `drawn-${chosen}` : undefined}
        tabIndex={0}
        ref={ref}
        onKeyDown={onKeyDown}
      >
        <div
          style={{
            height: `${shown.length * ROW_HEIGHT}px`,
            paddingTop: `${first * ROW_HEIGHT}px`,
          }}
        >
          {lines.map((line) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list handles the keys
            // biome-ignore lint/a11y/useFocusableInteractive: the focus stays on the list
            <div
              role="option"
              id={`drawn-${line}`}
              aria-selected={line === chosen}
              aria-label={listing.line(line).trim() || "empty line"}
              onClick={() => select(line === chosen ? undefined : line)}
            >
              <Code text={listing.line(line)} />
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
