import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { VerdictMark } from "../code/VerdictMark";
import { isNarrow } from "../state/appearance";
import { blame } from "../state/blame";
import { choice, choose, states } from "../state/log";
import { TOUCH_SIZE } from "../ui/Buttons";
import { Name } from "../ui/Name";
import { evenHeights, useViewport } from "../ui/useViewport";
import { OpSearch } from "./OpSearch";
import { entryAt, type LogEntry, rowCount, stateRows } from "./states";

/** Each pass that the log names, with those that changed nothing. */
export function PassLog(): JSX.Element {
  const rowHeight = isNarrow.value ? TOUCH_SIZE : 26;
  const { ref, first, end, reveal } = useViewport<HTMLElement>(evenHeights(rowHeight));
  const { shader } = choice.value;
  useLayoutEffect(() => reveal(stateRows.value[states.value.indexOf(shader)] ?? -1), [shader]);
  const style = {
    height: `${rowCount.value * rowHeight}px`,
    paddingTop: `${first * rowHeight}px`,
    "--row": `${rowHeight}px`,
  };
  return (
    <>
      <OpSearch />
      <section
        class="pass-log"
        aria-label="Passes of the log"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys step through it
        tabIndex={0}
        ref={ref}
        onKeyDown={stepOnKey}
      >
        <ol style={style}>
          {Array.from({ length: Math.min(end, rowCount.value) - first }, (_, offset) => (
            <Entry key={first + offset} {...entryAt(first + offset)} />
          ))}
        </ol>
      </section>
    </>
  );
}

/** Shows what led to one of the chosen shader's states. */
function showState(position: number): void {
  const shader = states.value[position];
  if (shader !== undefined) void choose({ shader, against: states.value[position - 1] });
}

function stepOnKey(event: KeyboardEvent): void {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!by) return;
  event.preventDefault();
  (event.currentTarget as HTMLElement).focus({ preventScroll: true });
  showState(states.value.indexOf(choice.value.shader) + by);
}

function Entry({ pass, state }: LogEntry): JSX.Element {
  if (!state) {
    return (
      <li class="idle" title="This pass changed nothing">
        <Name text={pass} />
      </li>
    );
  }
  const { shader, previous, instructions, growth } = state;
  const verdict = blame.value?.steps.get(shader);
  return (
    <li>
      <button
        type="button"
        aria-current={shader === choice.value.shader}
        onClick={() => choose({ shader, against: previous })}
      >
        <Name text={pass} />
        {verdict && <VerdictMark step={verdict} />}
        <span class={`figure ${growth > 0 ? "added" : "removed"}`}>
          {growth !== 0 && `${growth > 0 ? "+" : "−"}${Math.abs(growth)}`}
        </span>
        <span class="figure quiet">{instructions}</span>
      </button>
    </li>
  );
}
