import type { JSX } from "preact";
import { currentSteps, currentView, setView, showPart } from "../state/work";
import type { PartReport } from "../wasm/nirlab";

interface Props {
  /** The step's place in the list. */
  index: number;
  parts: PartReport[];
}

/** What a step that repeats other passes did, round by round. */
export function Rounds({ index, parts }: Props): JSX.Element {
  const [steps, view] = [currentSteps.value, currentView.value];
  const shown = view.step === index ? steps[index]?.part : undefined;
  return (
    <ol class="rounds" aria-label="Rounds">
      {parts.map(({ round, pass, before, after }, part) => (
        <li>
          {round !== parts[part - 1]?.round && <h3>Round {round}</h3>}
          <button
            type="button"
            class="button"
            title={`View only this pass. It leaves ${after} of ${before} instructions.`}
            aria-pressed={part === shown}
            onClick={() => (part === shown ? setView({ step: index }) : showPart(index, part))}
          >
            <span class="name">{pass}</span>
            <span class="spacer" />
            <span class="quiet">
              {before === after ? "in place" : `${count(before)} → ${count(after)}`}
            </span>
          </button>
        </li>
      ))}
      <li class="quiet">After that, no pass finds anything.</li>
    </ol>
  );
}

const count = (instructions: number) => instructions.toLocaleString("en");
