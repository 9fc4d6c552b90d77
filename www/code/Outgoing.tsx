import type { JSX } from "preact";
import { activePasses } from "../state/steps";
import { work } from "../state/work";
import { rulesOf } from "../state/writing";
import { counted } from "../ui/words";
import type { Work } from "../wasm/nirlab";
import "./outgoing.css";

/** Laying out more would hold up the page. */
const SHOWN_LENGTH = 1 << 17;

/** All that a link holds, for its author to read before passing it on. */
export function Outgoing({ shared }: { shared: Work }): JSX.Element {
  const { input, steps, view, note, runInputs, definitions } = shared;
  const rules = steps.map(rulesOf).filter(Boolean).join("\n");
  const lines = counted(input.trimEnd().split("\n").length, "line");
  const parts = [
    [`${view.against === undefined ? "The shader" : "The two shaders"}, ${lines}`, input],
    ["Your rules", rules],
    ["Your definitions of ops", definitions],
    ["The inputs of a run", runInputs],
    ["Your note", note],
  ];
  return (
    <div class="outgoing">
      <p class="quiet">
        Passes: {activePasses(steps) || "none"}.{" "}
        {input !== work.value.input && "The rest of your input is left out."}
      </p>
      {parts.map(
        ([title, text]) =>
          text && (
            <label>
              {title}
              {text.length > SHOWN_LENGTH && " (only the start is shown here)"}
              <textarea
                readOnly
                wrap="off"
                rows={Math.min(text.trimEnd().split("\n", 12).length, 12)}
                value={text.slice(0, SHOWN_LENGTH).trimEnd()}
              />
            </label>
          ),
      )}
    </div>
  );
}
