import type { JSX } from "preact";
import { Changes } from "../changes/Changes";
import { hasChanges } from "../changes/model";
import { engineFailure } from "../engine/workers";
import { isNarrow, isPresenting } from "../state/appearance";
import { isCourse } from "../state/embedding";
import { answered, comparison, isStale, refresh } from "../state/results";
import { currentTab, edit, isBlank, work } from "../state/work";
import { moments } from "../timeline/moments";
import { Timeline } from "../timeline/Timeline";
import { IconButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { lazy } from "../ui/lazy";
import { Invitation } from "./Invitation";
import { PresentBar, PresentButton } from "./Present";
import { ResultTabs } from "./ResultTabs";
import { FormSwitch, SaveMenu } from "./ResultTools";

const RunPanel = lazy("the Run panel", async () => (await import("../run/RunPanel")).RunPanel);
const GraphPanel = lazy("the graph", async () => (await import("../graph/GraphPanel")).GraphPanel);
const PicturePanel = lazy(
  "the picture",
  async () => (await import("../picture/PicturePanel")).PicturePanel,
);

function followPointer(event: PointerEvent): void {
  // A finger explains by a tap, and a mouse by resting.
  if ((event.pointerType === "touch") !== (event.type === "pointerup")) return;
  import("../code/explain").then(
    (help) => help.followPointer(event),
    () => {},
  );
}

export function ResultPanel(): JSX.Element {
  const tab = currentTab.value;
  const isEmpty = isBlank.value && answered.value !== undefined && !engineFailure.value;
  return (
    <section class={`panel result ${isStale.value ? "stale" : ""}`} aria-label="Result">
      {isPresenting.value ? (
        <PresentBar />
      ) : (
        <header class="panel-bar">
          <h2 class="unseen">Result</h2>
          <ResultTabs />
          <span class="spacer" />
          <FormSwitch />
          <SaveMenu />
          {!isNarrow.value && <PresentButton />}
        </header>
      )}
      <div
        class="tab-panel"
        {...(!isPresenting.value && { role: "tabpanel", "aria-labelledby": `tab-${tab}` })}
        onPointerOver={followPointer}
        onPointerLeave={followPointer}
        onPointerUp={followPointer}
      >
        <Note />
        {!isEmpty && moments.value && <Timeline moments={moments.value} />}
        {isEmpty ? <Invitation /> : <TabContent />}
      </div>
    </section>
  );
}

function TabContent(): JSX.Element {
  if (currentTab.value === "run") return <RunPanel />;
  return (
    <>
      <Banner />
      {currentTab.value === "changes" && <Changes isNamedAbove={!!moments.value} />}
      {currentTab.value === "graph" && <GraphPanel />}
      {currentTab.value === "picture" && <PicturePanel />}
    </>
  );
}

/** What the work's author says of it. */
function Note(): JSX.Element | null {
  const { note } = work.value;
  const remove = () => {
    edit({ note: "" });
    focusSoon(() => document.getElementById(`tab-${currentTab.value}`));
  };
  return note?.trim() ? (
    <div class="banner work-note" role="note">
      <p>{note}</p>
      <IconButton icon="close" label="Remove the note" onClick={remove} />
    </div>
  ) : null;
}

function Banner(): JSX.Element | null {
  if (engineFailure.value) {
    // A link that could not be read is still in the address.
    const retry = () => (answered.value ? refresh() : location.reload());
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
  const unlisted = answer.applicable.filter((name) =>
    asked.steps.every(({ pass }) => pass !== name),
  );
  const names = [...new Set([...applying.map((step) => step.pass), ...unlisted])].join(", ");
  return (
    <p class="banner">No changes. {names && `These passes apply to this shader: ${names}.`}</p>
  );
}
