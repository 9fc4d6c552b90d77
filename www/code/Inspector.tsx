import type { JSX } from "preact";
import { reveal } from "../state/input";
import { pinValue } from "../state/pin";
import { comparison, isAboutInput } from "../state/results";
import { explanation } from "../state/selection";
import { language } from "../state/source";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { counted } from "../ui/words";
import type { Explanation, OptionEffect } from "../wasm/nirlab";

/** Says why the selected line is there, or else what the last option did. */
export function Inspector(): JSX.Element {
  const effect = comparison.value?.optionEffect;
  return (
    <footer class="inspector" aria-live="polite">
      {explanation.value ? (
        <Remarks {...explanation.value} />
      ) : effect ? (
        <Effect {...effect} />
      ) : (
        <Prompt />
      )}
    </footer>
  );
}

function Remarks({ notes, origin, value }: Explanation): JSX.Element {
  return (
    <>
      <ol class="remarks">
        {notes.map(({ pass, remark }) => (
          <li>
            {pass && <b class="name">{pass}</b>}
            <span>
              <Message text={remark} />
            </span>
          </li>
        ))}
      </ol>
      {value !== undefined && (
        <button
          type="button"
          class="button"
          title="Keep it lit through all passes"
          onClick={() => pinValue(value)}
        >
          <Icon name="pin" />
          Pin
        </button>
      )}
      {origin && isAboutInput.value && (
        <button type="button" class="link" onClick={() => reveal(origin)}>
          {language.value ? "source" : "input"} line {origin.line}
        </button>
      )}
    </>
  );
}

function Effect({ lines: changed, removed }: OptionEffect): JSX.Element {
  const parts = [
    changed.length > 0 && `changed ${counted(changed.length, "line")}`,
    removed > 0 && `removed ${counted(removed, "line")}`,
  ];
  return (
    <p>
      <span class="touched-key" /> This option{" "}
      {parts.filter(Boolean).join(" and ") || "changed nothing"}.
    </p>
  );
}

function Prompt(): JSX.Element {
  return <p class="quiet prompt">Select a line to see its history.</p>;
}
