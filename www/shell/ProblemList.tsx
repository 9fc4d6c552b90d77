import type { JSX } from "preact";
import { offersFor, reveal } from "../editor/view";
import type { Problem } from "../wasm/nirlab";

/** Shows the engine's `backticks` as code. It all stays text. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

interface Props {
  problems: Problem[];
  label: string;
}

export function ProblemList({ problems, label }: Props): JSX.Element | null {
  if (problems.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard
    <ul class="problems" aria-label={label} tabIndex={0}>
      {problems.map(({ severity, message, place }) => (
        <li class={severity}>
          <b>{severity}</b>
          {place && (
            <button type="button" class="link" onClick={() => reveal(place)}>
              {place.line}:{place.column}
            </button>
          )}
          <span>
            <Message text={message} />
            {offersFor({ severity, message, place }).map(({ title, apply }) => (
              <button type="button" class="fix" onClick={apply}>
                <Message text={title} />
              </button>
            ))}
          </span>
        </li>
      ))}
    </ul>
  );
}
