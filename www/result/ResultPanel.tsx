import type { JSX } from "preact";

import { catalog, engineFailure } from "../engine/client";
import { IconButton } from "../shell/Buttons";
import { lazy } from "../shell/lazy";
import { isCourse } from "../state/embedding";
import { answered, comparison, isStale, refresh } from "../state/results";
import { copy, download } from "../state/share";
import { currentSteps, currentView, setView, work } from "../state/work";
import { CountsBadge } from "./CountsBadge";
import { DiffView } from "./DiffView";
import { Inspector } from "./Inspector";
import { hasChanges, isCramped, isUnfolded, isUnified, jumpToChange, titles } from "./model";
import { currentTab, ResultTabs } from "./ResultTabs";

const RunPanel = lazy("the Run panel", async () => (await import("../run/RunPanel")).RunPanel);
const GraphPanel = lazy("the graph", async () => (await import("../graph/GraphPanel")).GraphPanel);

function followPointer(event: PointerEvent): void {
  if (event.pointerType === "touch") return;
  import("../help/inResult").then(
    (help) => help.followPointer(event),
    () => {},
  );
}

export function ResultPanel(): JSX.Element {
  const tab = currentTab();
  return (
    <section class={`panel result ${isStale.value ? "stale" : ""}`} aria-label="Result">
      <header class="panel-bar">
        <h2 class="unseen">Result</h2>
        <ResultTabs />
        {tab !== "run" && <StepPicker />}
        {tab === "changes" && <DiffTools />}
      </header>
      <div
        class="tab-panel"
        role="tabpanel"
        aria-labelledby={`tab-${tab}`}
        onPointerOver={followPointer}
        onPointerLeave={followPointer}
      >
        <Note />
        {tab !== "run" && <Banner />}
        {tab === "changes" && <Changes />}
        {tab === "run" && <RunPanel />}
        {tab === "graph" && <GraphPanel />}
      </div>
    </section>
  );
}

/** What the work's author says of it. */
function Note(): JSX.Element | null {
  const { note } = work.value;
  const remove = () => {
    work.value = { ...work.value, note: "" };
  };
  return note?.trim() ? (
    <div class="banner work-note" role="note">
      <p>{note}</p>
      <IconButton icon="close" label="Remove the note" onClick={remove} />
    </div>
  ) : null;
}

function Changes(): JSX.Element {
  return (
    <>
      {!isUnified.value && (
        <div class="diff-titles">
          {titles().map((title) => (
            <span>{title}</span>
          ))}
        </div>
      )}
      <DiffView />
      <Inspector />
    </>
  );
}

function StepPicker(): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  return (
    <>
      {view.against === undefined && (
        <select
          aria-label="Steps on view"
          value={view.step ?? ""}
          onChange={({ currentTarget: { value } }) =>
            setView({ step: value ? Number(value) : undefined })
          }
        >
          <option value="">All passes</option>
          {steps.map((step, index) => step.on && <option value={index}>Only {step.pass}</option>)}
        </select>
      )}
      {comparison.value && <CountsBadge counts={comparison.value.counts} />}
    </>
  );
}

function DiffTools(): JSX.Element {
  const view = currentView.value;
  const text = comparison.value?.after.text;
  return (
    <>
      {answered.value && (
        <span class="engine-time quiet wide-only" title="The engine's time for this result">
          {Math.ceil(answered.value.answer.millis)} ms
        </span>
      )}
      <span class="spacer" />
      <span class="tools">
        <IconButton
          icon="up"
          label="Previous change (p)"
          disabled={!hasChanges.value}
          onClick={() => jumpToChange(-1)}
        />
        <IconButton
          icon="down"
          label="Next change (n)"
          disabled={!hasChanges.value}
          onClick={() => jumpToChange(1)}
        />
        <IconButton
          icon="fold"
          label="Fold unchanged lines"
          pressed={!isUnfolded.value}
          onClick={() => setView({ unfolded: !isUnfolded.value })}
        />
        {!isCramped.value && (
          <span class="segments">
            {[false, true].map((unified) => (
              <button
                type="button"
                aria-pressed={view.unified === unified}
                onClick={() => setView({ unified })}
              >
                {unified ? "Unified" : "Side by side"}
              </button>
            ))}
          </span>
        )}
        <IconButton
          icon="copy"
          label="Copy the result"
          disabled={!text}
          onClick={() => copy(text ?? "", "Result copied.")}
        />
        <IconButton
          icon="download"
          label="Download the result"
          disabled={!text}
          onClick={() => download(text ?? "", "result.nir")}
        />
      </span>
    </>
  );
}

function Banner(): JSX.Element | null {
  if (engineFailure.value) {
    const retry = () => (catalog.value ? refresh() : location.reload());
    return (
      <p class="banner error" role="alert">
        {engineFailure.value}
        <button type="button" class="link" onClick={retry}>
          Try again
        </button>
      </p>
    );
  }
  if (!answered.value) return <p class="banner">Starting the engine…</p>;
  const { work: asked, answer } = answered.value;
  if (isStale.value) {
    const error = answer.problems.find(({ severity }) => severity === "error");
    const cause = error ? "The input has an error" : "A pass has an error";
    return (
      <p class="banner warning">
        {comparison.value
          ? `Stale. ${cause}, so this is the last good result.`
          : `${cause}, so there is no result yet.`}
      </p>
    );
  }
  if (hasChanges.value || (isCourse && !asked.steps.some((step) => step.on))) return null;
  if (asked.view.against !== undefined)
    return <p class="banner">The two are the same, apart from their numbering.</p>;
  const applying = asked.steps.filter((step, index) => !step.on && answer.steps[index]?.applies);
  const names = [...new Set(applying.map((step) => step.pass))].join(", ");
  return (
    <p class="banner">No changes. {names && `These passes apply to this shader: ${names}.`}</p>
  );
}
