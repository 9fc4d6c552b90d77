import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { isNarrow } from "../state/appearance";
import { blame } from "../state/blame";
import { choice, choose, shaders } from "../state/log";
import { TOUCH_SIZE } from "../ui/Buttons";
import { Icon, type IconName } from "../ui/Icon";
import { evenHeights, useViewport } from "../ui/useViewport";
import type { StepVerdict } from "../wasm/workbench";
import { OpSearch } from "./OpSearch";
import { type Moment, momentAt, rowCount, stateRows, states } from "./states";

export function Timeline(): JSX.Element {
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
      <Plot />
      <OpSearch />
      <section
        class="timeline"
        aria-label="Timeline"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys step through it
        tabIndex={0}
        ref={ref}
        onKeyDown={stepOnKey}
      >
        <ol style={style}>
          {Array.from({ length: Math.min(end, rowCount.value) - first }, (_, offset) => (
            <Entry key={first + offset} {...momentAt(first + offset)} />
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
  (event.currentTarget as HTMLElement).focus();
  showState(states.value.indexOf(choice.value.shader) + by);
}

function Entry({ pass, state }: Moment): JSX.Element {
  if (!state) {
    return (
      <li class="idle" title="This pass changed nothing">
        <span class="name">{pass}</span>
      </li>
    );
  }
  const { shader, previous, instructions, growth } = state;
  return (
    <li>
      <button
        type="button"
        aria-current={shader === choice.value.shader}
        onClick={() => choose({ shader, against: previous })}
      >
        <span class="name">{pass}</span>
        <VerdictMark step={blame.value?.steps.get(shader)} />
        <span class={`figure ${growth > 0 ? "added" : "removed"}`}>
          {growth !== 0 && `${growth > 0 ? "+" : "−"}${Math.abs(growth)}`}
        </span>
        <span class="figure quiet">{instructions}</span>
      </button>
    </li>
  );
}

const ICONS: Record<StepVerdict["verdict"], IconName> = {
  "no difference": "check",
  rounding: "check",
  differs: "warning",
  "cannot tell": "help",
};

/** The usual verdict is only a mark to the eye, so that the others stand out. */
function VerdictMark({ step }: { step: StepVerdict | undefined }): JSX.Element | null {
  if (!step) return null;
  const { verdict, reason } = step;
  return (
    <span class="step-verdict" data-verdict={verdict} title={reason}>
      <span class={verdict === "no difference" ? "unseen" : ""}>{verdict}</span>
      <Icon name={ICONS[verdict]} />
    </span>
  );
}

/** The instruction count of each state. */
function Plot(): JSX.Element {
  const all = shaders.value?.shaders ?? [];
  const counts = states.value.map((index) => all[index]?.instructions ?? 0);
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  const heights = counts.map((count) => Math.round((100 * count) / most));
  const outline = `M0 100${heights.map((height) => `V${100 - height}h1`).join("")}V100`;
  const position = states.value.indexOf(choice.value.shader);
  const height = heights[position] ?? 0;
  return (
    <figure class="plot">
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the timeline below offers the same by keyboard */}
      <svg
        viewBox={`0 0 ${counts.length} 100`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Instructions after each pass"
        onClick={({ currentTarget, clientX }) => {
          const { left, width } = currentTarget.getBoundingClientRect();
          showState(Math.floor((counts.length * (clientX - left)) / width));
        }}
      >
        <path d={outline} />
        <rect x={position} y={100 - height} width="1" height={height} />
      </svg>
      <figcaption class="quiet">
        {counts[0]} to {counts.at(-1)} instructions, {most} at most
      </figcaption>
    </figure>
  );
}
