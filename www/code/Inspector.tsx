import type { JSX } from "preact";
import { reveal } from "../state/input";
import { comparison, isAboutInput } from "../state/results";
import { explanation } from "../state/selection";
import { language } from "../state/source";
import { Message } from "../ui/Message";
import { counted } from "../ui/words";
import type { Explanation, OptionEffect } from "../wasm/nirlab";
import { MARKS } from "./marks";

/** Says why the selected line is there, or else what the last option did, or else what marks mean. */
export function Inspector(): JSX.Element {
  const effect = comparison.value?.optionEffect;
  return (
    <footer class="inspector" aria-live="polite">
      {explanation.value ? (
        <Remarks {...explanation.value} />
      ) : effect ? (
        <Effect {...effect} />
      ) : (
        <Legend />
      )}
    </footer>
  );
}

function Remarks({ notes, origin }: Explanation): JSX.Element {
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

function Legend(): JSX.Element {
  return (
    <>
      <p class="quiet">
        Select a line to see why it is there.{" "}
        <span class="wide-only">
          <kbd>n</kbd> and <kbd>p</kbd> jump between changes.
        </span>
      </p>
      <span class="legend wide-only">
        {Object.values(MARKS).map(({ name, sign }) => (
          <span class={name}>
            {sign} {name}
          </span>
        ))}
      </span>
    </>
  );
}
