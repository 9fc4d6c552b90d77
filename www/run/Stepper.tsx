import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Code } from "../code/Code";
import { SourceLine } from "../code/SourceLine";
import { useJob } from "../engine/jobs";
import { workbench } from "../engine/workers";
import type { Side } from "../state/selection";
import { IconButton } from "../ui/Buttons";
import { evenHeights, useViewport } from "../ui/useViewport";
import type { RunSide, StepDetail, StepRow } from "../wasm/workbench";
import { BoundsDrawing, FloatDrawing } from "./Drawings";
import { Lanes } from "./Lanes";
import { format } from "./running";

const ROW_HEIGHT = 20;

/** One side's code with each instruction's value, at any step of one invocation. */
export function Stepper({ side, ran }: { side: Side; ran: RunSide }): JSX.Element {
  const { ref, first, end, reveal } = useViewport<HTMLDivElement>(evenHeights(ROW_HEIGHT));
  // Until someone steps, it stays at the end, where all values are known.
  const chosen = useSignal(Number.POSITIVE_INFINITY);
  const steps = Math.min(chosen.value, ran.steps);
  const [isAfter, as] = [side === "after", format.value];
  const goTo = (step: number) => {
    chosen.value = Math.max(0, Math.min(step, ran.steps));
  };

  const shown = useJob(
    async (job) => {
      const rows = await job.ask(workbench, (api) => api.runs.rows(isAfter, steps, first, end, as));
      return { first, rows: rows ?? [] };
    },
    [ran, steps, first, end, as],
  ) ?? { first: 0, rows: [] };
  const detail = useJob(
    (job) => job.ask(workbench, (api) => api.runs.detail(isAfter, steps, as)),
    [ran, steps, as],
  );
  useEffect(() => detail && reveal(detail.line), [detail]);

  const stepOnKey = (event: KeyboardEvent) => {
    const target = { ArrowDown: steps + 1, ArrowUp: steps - 1, Home: 0, End: ran.steps }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    goTo(target);
  };
  return (
    <section class="stepper" aria-label={`Steps ${side}`} data-side={side}>
      <div class="run-bar">
        <IconButton
          icon="left"
          label={`Step back, ${side}`}
          disabled={steps === 0}
          onClick={() => goTo(steps - 1)}
        />
        <IconButton
          icon="right"
          label={`Step on, ${side}`}
          disabled={steps === ran.steps}
          onClick={() => goTo(steps + 1)}
        />
        <input
          type="range"
          aria-label={`Step, ${side}`}
          max={ran.steps}
          value={steps}
          onInput={({ currentTarget }) => goTo(currentTarget.valueAsNumber)}
        />
        <span class="quiet count">
          {steps.toLocaleString("en")} of {ran.steps.toLocaleString("en")}
        </span>
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys step in it */}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: likewise */}
      <div class="stepper-code" tabIndex={0} ref={ref} onKeyDown={stepOnKey}>
        <div
          style={{
            height: `${ran.lines * ROW_HEIGHT}px`,
            paddingTop: `${shown.first * ROW_HEIGHT}px`,
          }}
        >
          {shown.rows.map((row, offset) => (
            <Row row={row} isCurrent={shown.first + offset === detail?.line} goTo={goTo} />
          ))}
        </div>
      </div>
      <Lanes side={side} ran={ran} steps={steps} />
      <Detail detail={detail} />
    </section>
  );
}

function Row({
  row,
  isCurrent,
  goTo,
}: {
  row: StepRow;
  isCurrent: boolean;
  goTo: (step: number) => void;
}): JSX.Element {
  const { text, value, isOutside, nextVisit } = row;
  const classes = [
    "stepper-row",
    isCurrent && "current",
    isOutside && "outside",
    nextVisit && "visited",
  ];
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the view around it handles the keys
    // biome-ignore lint/a11y/noStaticElementInteractions: likewise
    <div
      class={classes.filter(Boolean).join(" ")}
      style={{ height: `${ROW_HEIGHT}px` }}
      onClick={() => nextVisit && goTo(nextVisit)}
    >
      <span class="text" title={text.trim()}>
        <Code text={text} />
      </span>
      {value && (
        <span class="value" title={value}>
          {value}
        </span>
      )}
    </div>
  );
}

function Detail({ detail }: { detail: StepDetail | undefined }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <div class="stepper-detail" aria-live="polite" tabIndex={0}>
      {detail?.access && <BoundsDrawing access={detail.access} />}
      {detail?.floats.map((float) => (
        <FloatDrawing float={float} />
      ))}
      {detail?.floats.length === 0 && <code>{detail.value}</code>}
      {detail?.source && <SourceLine place={detail.source} />}
      {!detail && <p class="quiet">Step on, or select a line to run to it.</p>}
    </div>
  );
}
