import type { JSX } from "preact";
import { type Offer, offersFor, reveal } from "../state/input";
import { Message } from "../ui/Message";
import type { Problem } from "../wasm/nirlab";

interface Props {
  problems: Problem[];
  label: string;
}

export function ProblemList({ problems, label }: Props): JSX.Element | null {
  if (problems.length === 0) return null;
  // A fix that mends several problems with the same edits is offered once.
  const offered = new Set<string>();
  const isNew = ({ edits }: Offer) => {
    const key = JSON.stringify(edits);
    return !offered.has(key) && offered.add(key);
  };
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
            {offersFor({ severity, message, place })
              .filter(isNew)
              .map(({ title, apply }) => (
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
