import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { VerdictMark } from "../code/VerdictMark";
import { isNarrow } from "../state/appearance";
import { TOUCH_SIZE } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { evenHeights, useViewport } from "../ui/useViewport";
import { count } from "../ui/words";
import type { Cost } from "../wasm/workbench";
import { useCosts } from "./costs";
import { type Moment, type Moments, scrub, titleOf } from "./moments";
import { PinHistory } from "./PinHistory";

type Figures = Partial<Cost> & Pick<Moment, "instructions">;

/** Each state has a bar for each of these. */
const MEASURES = [
  { key: "instructions", noun: "instructions", help: "How many instructions there are" },
  { key: "steps", noun: "steps", help: "How many the first invocation executes" },
  { key: "liveValues", noun: "live", help: "The most values that are live at once" },
] as const;

/** In pixels, as in timeline.css. */
const [NARROWEST, NAME_CHARACTER, NAME_PADDING] = [26, 6.6, 12];
const IDLE_NAMED = 40;

const KEYS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  Home: -Infinity,
  End: Infinity,
};

/** A group of bars for each pass that did something. If they are too many, it shows those near the one on view. */
export function Timeline({ moments }: { moments: Moments }): JSX.Element {
  const { isLog, length, current, at, idle } = moments;
  const { ref, width } = useViewport<HTMLOListElement>(evenHeights(1));
  const fitting = Math.max(3, Math.floor(width / (isNarrow.value ? TOUCH_SIZE : NARROWEST)));
  // It turns by whole pages, which overlap by a state, so that the bars hold still under the pointer.
  const page = Math.floor(Math.max(0, current - 1) / (fitting - 1));
  const first = Math.max(0, Math.min(page * (fitting - 1), length - fitting));
  const end = Math.min(length, first + fitting);
  const positions = Array.from({ length: end - first }, (_, offset) => first + offset);
  // The figures for all passes together are those of the last state.
  const costs = useCosts(moments, isLog ? positions : [...positions, length - 1]);
  const [hovered, setHovered] = useState<number>();

  const figuresAt = (position: number): Figures | undefined => {
    const moment = at(position);
    return moment && { instructions: moment.instructions, ...costs.get(position) };
  };
  const most = (key: keyof Figures) =>
    Math.max(1, ...positions.map((position) => figuresAt(position)?.[key] ?? 0));
  const scales = MEASURES.map(({ key }) => most(key));
  const names = positions.map((position) => at(position)?.name ?? "");
  const fits = (labels: string[][]) =>
    labels.reduce((sum, lines) => sum + widthOfLabel(lines), 0) < width;
  const labels = [names.map((name) => [name]), names.map(inTwoLines)].find(fits);

  const told = hovered ?? current;
  const isAll = told === 0 && !isLog;
  const scrubOnKey = (event: KeyboardEvent) => {
    const by = KEYS[event.key];
    if (!by || event.altKey || event.metaKey) return;
    event.preventDefault();
    // The bar that has the focus may leave with its page.
    (event.currentTarget as HTMLElement).focus({ preventScroll: true });
    scrub(by);
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scrub through it
    <section class="timeline" aria-label="Timeline" tabIndex={0} onKeyDown={scrubOnKey}>
      <div class="timeline-head">
        <h3 aria-live="polite">{titleOf(moments, told)}</h3>
        {told < 0 ? (
          <span class="quiet">changed nothing</span>
        ) : (
          <Readout
            from={figuresAt(isAll ? 0 : told - 1)}
            to={figuresAt(isAll ? length - 1 : told)}
          />
        )}
        <span class="spacer" />
        {idle.length > 0 && (
          <span
            class="quiet idle"
            title={`Changed nothing: ${idle.slice(0, IDLE_NAMED).join(", ")}`}
          >
            {count(idle.length)} idle
          </span>
        )}
      </div>
      <div class="timeline-track">
        <Turn by={-1} isAtEnd={current === 0} />
        <ol ref={ref} onPointerLeave={() => setHovered(undefined)}>
          {positions.map((position) => {
            const [moment, figures] = [at(position), figuresAt(position)];
            const name = position === 0 && !isLog ? "All passes" : moment?.name;
            return (
              <li key={position} data-named={!!labels}>
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={name}
                  title={name}
                  aria-current={position === current}
                  onClick={moment?.show}
                  onPointerMove={({ pointerType }) =>
                    pointerType === "mouse" && setHovered(position)
                  }
                  onPointerUp={() => setHovered(undefined)}
                >
                  <span class="bars">
                    {MEASURES.map(({ key }, measure) => (
                      <i
                        data-measure={key}
                        style={{ "--share": (figures?.[key] ?? 0) / (scales[measure] ?? 1) }}
                      />
                    ))}
                  </span>
                  {moment?.verdict?.verdict === "differs" && (
                    <VerdictMark step={moment.verdict} isBrief />
                  )}
                  {labels && <span class="name">{labels[position - first]?.join("\n")}</span>}
                </button>
              </li>
            );
          })}
        </ol>
        <Turn by={1} isAtEnd={current === length - 1} />
      </div>
      {!isLog && <PinHistory />}
    </section>
  );
}

const widthOfLabel = (lines: string[]) =>
  Math.max(
    isNarrow.value ? TOUCH_SIZE : NARROWEST,
    ...lines.map((line) => line.length * NAME_CHARACTER + NAME_PADDING),
  );

/** Breaks a name after the underscore that is nearest to its middle. */
function inTwoLines(name: string): string[] {
  const breaks = [...name.matchAll(/_/g)].map(({ index }) => index + 1);
  const [best] = breaks.sort(
    (a, b) => Math.abs(2 * a - name.length) - Math.abs(2 * b - name.length),
  );
  return best ? [name.slice(0, best), name.slice(best)] : [name];
}

/** The figures of the state on view. They are the legend of the bars too. */
function Readout({ from, to }: Record<"from" | "to", Figures | undefined>): JSX.Element {
  return (
    <span class="readout">
      {MEASURES.map(({ key, noun, help }) => {
        const [old, now] = [from?.[key], to?.[key]];
        if (now === undefined) return null;
        return (
          <span title={help}>
            <i data-measure={key} />
            {old !== undefined && old !== now && `${count(old)} → `}
            <b>{count(now)}</b> {noun}{" "}
          </span>
        );
      })}
    </span>
  );
}

function Turn({ by, isAtEnd }: { by: 1 | -1; isAtEnd: boolean }): JSX.Element {
  const label = by < 0 ? "Previous pass (,)" : "Next pass (.)";
  return (
    <button
      type="button"
      class="button square"
      tabIndex={-1}
      aria-label={label}
      title={label}
      aria-disabled={isAtEnd}
      onClick={() => scrub(by)}
    >
      <Icon name={by < 0 ? "left" : "right"} />
    </button>
  );
}
