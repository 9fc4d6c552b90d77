import type { JSX } from "preact";
import { notice } from "../state/notices";
import { IconButton } from "./Buttons";
import { Message } from "./ProblemList";

export function Toast(): JSX.Element {
  const shown = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class={`toast ${shown.isError ? "error" : ""}`}>
          <span>
            <Message text={shown.message} />
          </span>
          {shown.text && (
            <textarea
              readOnly
              aria-label="Text to copy"
              value={shown.text}
              ref={(area) => area?.select()}
            />
          )}
          {shown.action && (
            <button type="button" class="link" onClick={shown.action.run}>
              {shown.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
