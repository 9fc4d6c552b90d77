import type { JSX } from "preact";
import { pinned, unpin } from "../state/pin";
import { stepName } from "../state/steps";
import { currentSteps, currentView, setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";

/** What the pinned value is at first, and each pass that makes it something else. */
export function PinHistory(): JSX.Element | null {
  if (!pinned.value) return null;
  const { name, history } = pinned.value;
  return (
    <section class="pin-history" aria-label="Pinned value">
      <Icon name="pin" />
      <b class="name">{name}</b>
      <ol>
        {history.map(({ step, form }) => (
          <li>
            <button
              type="button"
              class="button"
              aria-pressed={step !== undefined && step === currentView.value.step}
              onClick={() => setView({ step })}
            >
              {form}
              <small>{step === undefined ? "at first" : stepName(currentSteps.value, step)}</small>
            </button>
          </li>
        ))}
      </ol>
      <IconButton icon="close" label="Unpin" onClick={unpin} />
    </section>
  );
}
