import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { choice, choose } from "../state/log";
import { answered } from "../state/results";
import { occurrence, pointedAt } from "../state/steps";
import { currentSteps, currentView } from "../state/work";
import { scrollTo } from "../ui/scroll";
import type { StepSetting } from "../wasm/nirlab";
import { AddMenu } from "./AddMenu";
import { PresetMenu, PresetNote } from "./Presets";
import { StepCard } from "./StepCard";

export function PipelinePanel(): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  const last = answered.value;
  // A report is about the step that was in its place when the engine was asked.
  const reportOf = (index: number) => {
    const [asked, now] = [last?.work.steps[index], steps[index]];
    return asked?.pass === now?.pass && asked?.on === now?.on
      ? last?.answer.steps[index]
      : undefined;
  };
  const startsFolded = useCrowding(steps);
  const section = useRef<HTMLElement>(null);
  useEffect(() => {
    // The room for the panel can shrink later, when the tab beside it has loaded.
    const observer = new ResizeObserver(() => scrollTo(document.querySelector("[data-pointed]")));
    const scroller = section.current?.parentElement;
    if (scroller && pointedAt.value) observer.observe(scroller);
    return () => observer.disconnect();
  }, [pointedAt.value, last]);
  const isComparing = view.against !== undefined;
  return (
    <section class="panel passes" aria-label="Passes" ref={section}>
      <header class="panel-bar">
        <h2>Passes</h2>
        <span class="quiet">{isComparing ? "paused while comparing" : "in order"}</span>
        <span class="spacer" />
        {isComparing ? (
          <button
            type="button"
            class="button"
            onClick={() => choose({ shader: choice.value.shader })}
          >
            Run
          </button>
        ) : (
          <>
            <PresetMenu />
            <AddMenu />
          </>
        )}
      </header>
      {!isComparing && (
        <div class="pass-list">
          <PresetNote />
          <ol class="steps">
            {steps.map((step, index) => (
              <StepCard
                key={`${step.pass} ${occurrence(steps, index)}`}
                step={step}
                index={index}
                report={reportOf(index)}
                startsFolded={startsFolded}
              />
            ))}
          </ol>
        </div>
      )}
    </section>
  );
}

/** Whether a long pipeline arrived at once. One switch at a time never folds the other cards. */
function useCrowding(steps: StepSetting[]): boolean {
  const count = steps.filter(({ on }) => on).length;
  const last = useRef({ count: 0, isCrowded: false });
  const hasJumped = Math.abs(count - last.current.count) > 1;
  last.current = { count, isCrowded: hasJumped ? count > 3 : last.current.isCrowded };
  return last.current.isCrowded;
}
