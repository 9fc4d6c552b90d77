import type { JSX } from "preact";
import { Message } from "../ui/Message";
import type { Problem, TextRange } from "../wasm/workbench";

interface Props {
  problems: Problem[];
  reveal: (place: TextRange) => void;
}

/** The items of a list. */
export function Mistakes({ problems, reveal }: Props): JSX.Element {
  return (
    <>
      {problems.map(({ place, message }) => (
        <li class="rule" data-standing="wrong">
          <button
            type="button"
            class="link"
            disabled={!place}
            onClick={() => place && reveal(place)}
          >
            {place?.line}
          </button>
          <p class="standing">
            <span>
              <b>mistake</b>: <Message text={message} />
            </span>
          </p>
        </li>
      ))}
    </>
  );
}
