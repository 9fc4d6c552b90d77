import type { JSX } from "preact";
import { CountsBadge } from "../code/CountsBadge";
import { Inspector } from "../code/Inspector";
import { showsLiveness } from "../state/analyses";
import { shownStep, titles } from "../state/listings";
import { comparison, lastGood } from "../state/results";
import { lazy } from "../ui/lazy";
import { DiffTools } from "./DiffTools";
import { DiffView } from "./DiffView";
import { isUnified } from "./model";

const LiveView = lazy("the live ranges", async () => (await import("./LiveView")).LiveView);

/** `isNamedAbove` says that a timeline names what is on view. */
export function Changes({ isNamedAbove }: { isNamedAbove: boolean }): JSX.Element {
  return (
    <>
      {showsLiveness.value ? <LiveView /> : <Diff isNamedAbove={isNamedAbove} />}
      <Inspector />
    </>
  );
}

function Diff({ isNamedAbove }: { isNamedAbove: boolean }): JSX.Element {
  const [before, after] = titles.value;
  return (
    <>
      <div class="diff-head">
        {!isUnified.value && <span class="diff-title">{before}</span>}
        <div>
          <span class="diff-title">{!isUnified.value ? after : !isNamedAbove && oneTitle()}</span>
          {comparison.value && <CountsBadge counts={comparison.value.counts} />}
          <DiffTools />
        </div>
      </div>
      <DiffView />
    </>
  );
}

function oneTitle(): string {
  if (lastGood.value?.work.view.against !== undefined) return titles.value.join("  →  ");
  return `Before and after ${shownStep.value ?? ""}`;
}
