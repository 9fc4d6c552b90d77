import { type Signal, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { type Job, startJob } from "../engine/jobs";
import { liveSide, showsLiveness, walk } from "../state/analyses";
import { isDark } from "../state/appearance";
import { isPlain } from "../state/listings";
import { comparison } from "../state/results";
import { SIDES, selectedLines } from "../state/selection";
import { currentView } from "../state/work";
import { Check } from "../ui/Check";
import { Dialog } from "../ui/Dialog";
import { Segments } from "../ui/Segments";
import { loadFonts } from "./canvas";
import { graphFigure } from "./graph";
import { type Form, listingFigure } from "./listing";
import { liveFigure } from "./live";
import { Preview } from "./Preview";
import type { Theme } from "./palette";
import type { Drawn } from "./shapes";
import "./figure.css";

type Extent = "changes" | "all" | "selected";

const ONE_SIDE = { before: "Before", after: "After" };
const LISTING_FORMS = { split: "Side by side", unified: "Unified", ...ONE_SIDE };
const GRAPH_FORMS = { split: "Both", ...ONE_SIDE };

/** Saves what the tab on view shows, for a slide. */
export function FigureDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const view = currentView.value;
  const isGraph = view.tab === "graph";
  const range = selectedLines.value;
  const isLive = !isGraph && showsLiveness.value;
  const analysed = isGraph ? walk.value?.side : isLive && liveSide.value;
  const form = useSignal<Form>(analysed || (view.unified && !isGraph ? "unified" : "split"));
  const extent = useSignal<Extent>(
    range && range.last > range.first ? "selected" : view.unfolded ? "all" : "changes",
  );
  const theme = useSignal<Theme>(isDark.value ? "dark" : "light");
  const [wraps, hasNumbers] = [useSignal(true), useSignal(!isPlain.value)];
  const side = SIDES.find((own) => own === form.value);

  const drawn = useSignal<Drawn>();
  const draw = async (job: Job): Promise<Drawn> => {
    const alone = SIDES.find((own) => own === form.value);
    if (!comparison.value) return { Err: "there is no result to draw" };
    if (isGraph) return graphFigure(job, alone ? [alone] : SIDES, wraps.value);
    if (isLive) return liveFigure(job, alone ?? "after");
    // One side has no changes to fold around.
    if (alone && extent.value === "changes") extent.value = "all";
    return listingFigure(comparison.value, {
      form: form.value,
      lines: extent.value === "selected" ? (selectedLines.value ?? "all") : extent.value,
      wraps: wraps.value,
      hasNumbers: hasNumbers.value,
    });
  };
  useSignalEffect(() =>
    startJob(async (job) => {
      drawn.value = undefined;
      [drawn.value] = await job.wait(Promise.all([draw(job), loadFonts()]));
    }),
  );

  const extents = {
    ...(!side && { changes: "Changes" }),
    all: "All",
    ...(range && { selected: "Selected" }),
  };
  const hasLines = !isGraph && !isLive;
  const advice = !hasLines
    ? "Show one side, or paste the part of the shader that matters."
    : "Select fewer lines in the result: Shift and a click select a range.";
  const name = [isGraph ? "control-flow" : isLive ? "live-ranges" : !side && "changes", side]
    .filter(Boolean)
    .join("-");
  return (
    <Dialog title={isGraph ? "Save the graph as a figure" : "Save as a figure"} onClose={onClose}>
      <div class="figure-choices">
        <Choice
          legend="Show"
          state={form}
          labels={isGraph ? GRAPH_FORMS : isLive ? ONE_SIDE : LISTING_FORMS}
        />
        {hasLines && <Choice legend="Lines" state={extent} labels={extents} />}
        <Choice legend="Theme" state={theme} labels={{ light: "Light", dark: "Dark" }} />
      </div>
      <Preview drawn={drawn.value} theme={theme.value} name={name} advice={advice}>
        {!isLive && <Check label="Wrap long lines" state={wraps} />}
        {hasLines && <Check label="Line numbers" state={hasNumbers} />}
      </Preview>
    </Dialog>
  );
}

interface ChoiceProps<Value extends string> {
  legend: string;
  state: Signal<Value>;
  labels: Partial<Record<Value, string>>;
}

function Choice<Value extends string>({ legend, state, labels }: ChoiceProps<Value>): JSX.Element {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <Segments state={state} labels={labels as Record<Value, string>} />
    </fieldset>
  );
}
