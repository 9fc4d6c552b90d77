import type { JSX } from "preact";
import { IconButton } from "./Buttons";
import { Message } from "./Message";
import { notice } from "./notices";

export function Toast(): JSX.Element {
  const shown = notice.value;
  const dismiss = () => {
    notice.value = undefined;
  };
  // A double click acts once.
  const act = () => {
    if (notice.value !== shown) return;
    dismiss();
    shown?.action?.run();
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
            <button type="button" class="link" onClick={act}>
              {shown.action.label}
            </button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
