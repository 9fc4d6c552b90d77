import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { overlayOf, walkIn } from "../code/overlay";
import { showsLiveness, showsWholeCode, type WalkPlace, walk } from "../state/analyses";
import { SIDES, type Side } from "../state/selection";
import { IconButton } from "../ui/Buttons";
import { Check } from "../ui/Check";
import { Message } from "../ui/Message";
import { Segments } from "../ui/Segments";
import type { Graphs, Walk } from "../wasm/workbench";
import { areAlike } from "./model";

export type Sides = Side | "both";

interface Props {
  graphs: Graphs;
  sides: Pick<Signal<Sides>, "value">;
}

const SIDE_LABELS = { both: "Both", before: "Before", after: "After" };

/** Chooses what the graph shows, and says what its shades and outlines mean. */
export function AnalysisBar({ graphs, sides }: Props): JSX.Element {
  const place = walk.value;
  const current = place && walkIn(graphs[place.side], place.side);
  const text = SIDES.map((side) => overlayOf(graphs[side], side)?.text).find(Boolean);
  return (
    <>
      <div class="graph-bar">
        {!areAlike.value && !current && <Segments state={sides} labels={SIDE_LABELS} />}
        <Check label="Whole code" state={showsWholeCode} />
        <Check label="Live values" state={showsLiveness} />
        <span class="spacer" />
        <WalkChoice graphs={graphs} />
      </div>
      {current ? (
        <Stepper place={place} steps={current.steps} />
      ) : (
        <p class="graph-says quiet" aria-live="polite">
          {text ?? "Select a block to see what it dominates."}
        </p>
      )}
    </>
  );
}

function WalkChoice({ graphs }: { graphs: Graphs }): JSX.Element {
  const sides = areAlike.value ? SIDES.slice(0, 1) : SIDES;
  const places = sides.flatMap((side) =>
    graphs[side].walks.map(({ variable }): WalkPlace => ({ side, variable, step: 0 })),
  );
  const isCurrent = ({ side, variable }: WalkPlace) =>
    walk.value?.side === side && walk.value.variable === variable;
  return (
    <select
      aria-label="Step through an analysis"
      value={places.findIndex(isCurrent)}
      onChange={({ currentTarget }) => {
        walk.value = places[Number(currentTarget.value)];
      }}
    >
      <option value={-1}>{places.some(isCurrent) ? "Stop stepping" : "Step through…"}</option>
      {places.map(({ side, variable }, position) => (
        <option value={position}>
          {variable === undefined ? "Constants" : `Phis of ${variable}`}
          {sides.length > 1 && `, ${side}`}
        </option>
      ))}
    </select>
  );
}

function Stepper({ place, steps }: { place: WalkPlace; steps: Walk["steps"] }): JSX.Element {
  const at = Math.min(place.step, steps.length - 1);
  const { text = "", worklist = [] } = steps[at] ?? {};
  const go = (step: number) => {
    walk.value = { ...place, step: Math.max(0, Math.min(step, steps.length - 1)) };
  };
  return (
    <section class="graph-says walk" aria-label="Steps of the analysis">
      <div class="walk-steps">
        <IconButton icon="left" label="Previous step" onClick={() => go(at - 1)} />
        <IconButton icon="right" label="Next step" onClick={() => go(at + 1)} />
        <input
          type="range"
          aria-label="Step"
          max={steps.length - 1}
          value={at}
          onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
        />
        <span class="quiet">
          {at + 1} of {steps.length}
        </span>
        <span class="worklist">
          <span class="quiet">Worklist</span>
          {worklist.map((entry) => (
            <code>{entry}</code>
          ))}
          {worklist.length === 0 && <i class="quiet">empty</i>}
        </span>
      </div>
      <p aria-live="polite">
        <Message text={text} />
      </p>
    </section>
  );
}
