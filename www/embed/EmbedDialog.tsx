import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Outgoing } from "../code/Outgoing";
import { useJob } from "../engine/jobs";
import { type EmbedOption, pageAddress } from "../state/embedding";
import { refresh } from "../state/results";
import { frameFor, makeLink } from "../state/share";
import { work } from "../state/work";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { copy } from "../ui/transfer";
import type { Work } from "../wasm/nirlab";
import "./embed.css";

const CHOICES: [EmbedOption, string][] = [
  ["input", "Show the input"],
  ["large", "Large type"],
];

/** An embed has room only for the passes that are on. */
function withActiveSteps(all: Work): Work {
  const steps = all.steps.filter((step) => step.on);
  const step = steps.findIndex((step) => step === all.steps[all.view.step ?? -1]);
  return steps.length > 0
    ? { ...all, steps, view: { ...all.view, step: step < 0 ? undefined : step } }
    : all;
}

export function EmbedDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const made = useJob(() => refresh().then(() => makeLink(withActiveSteps(work.value))), []);
  const chosen = useSignal<EmbedOption[]>([]);
  const theme = useSignal("");

  const shared = made && "Ok" in made ? made.Ok : undefined;
  const options = [...chosen.value, theme.value].filter(Boolean).join();
  const address = shared?.link.replace(
    pageAddress,
    () => `${pageAddress}?embed${options && `=${options}`}`,
  );
  const snippet = address
    ? frameFor(address, "A shader in nirlab", 440 + 160 * chosen.value.length)
    : "";
  const flip = (option: EmbedOption) => {
    const others = chosen.value.filter((other) => other !== option);
    chosen.value = chosen.value.includes(option) ? others : [...others, option];
  };
  return (
    <Dialog title="Embed in a page or a slide" onClose={onClose}>
      <p class="quiet">
        The frame shows this shader, the passes that are on, and the tab on view. Readers can change
        all of it, and their own saved work is left alone.
      </p>
      <div class="control-row">
        {CHOICES.map(([option, label]) => (
          <label>
            <input
              type="checkbox"
              checked={chosen.value.includes(option)}
              onChange={() => flip(option)}
            />
            {label}
          </label>
        ))}
        <label>
          Theme
          <select
            onChange={({ currentTarget }) => {
              theme.value = currentTarget.value;
            }}
          >
            <option value="">The reader’s</option>
            <option value="light">Light</option>
            <option value="dark">Dark</option>
          </select>
        </label>
      </div>
      {made && "Err" in made ? (
        <p class="banner error" role="alert">
          No embed was made: {made.Err}.
        </p>
      ) : (
        <textarea
          class="snippet"
          readOnly
          aria-label="HTML for the embed"
          value={snippet}
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
      )}
      {shared && (
        <details>
          <summary>What the embed holds</summary>
          <Outgoing shared={shared.work} />
        </details>
      )}
      {["localhost", "127.0.0.1"].includes(location.hostname) && (
        <p class="quiet">
          This address works only on your machine. For others, embed a published nirlab.
        </p>
      )}
      <div class="control-row">
        <button
          type="button"
          class="button primary"
          disabled={!snippet}
          onClick={() => copy(snippet, "HTML copied.")}
        >
          <Icon name="copy" />
          Copy the HTML
        </button>
        {address && (
          <a class="link" href={address} target="_blank" rel="noopener">
            Preview
          </a>
        )}
      </div>
    </Dialog>
  );
}
