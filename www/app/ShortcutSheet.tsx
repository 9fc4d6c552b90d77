import type { JSX } from "preact";
import { hasLetterKeys, toggle } from "../state/appearance";
import { Dialog } from "../ui/Dialog";
import "./shortcuts.css";

const MOD = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Spaces separate alternatives. */
const GROUPS: Record<string, [keys: string, action: string][]> = {
  "Outside a text field": [
    ["1 2 3 4", "Changes, Run, Graph, Picture"],
    ["n p", "Next or previous change"],
    [", .", "Previous or next pass"],
    ["m", "Plain form or Mesa’s"],
    ["f", "Present"],
    ["i", "Explain the selected line’s op"],
    ["e", "Go to the editor"],
    ["l", "Large type"],
    ["[ ]", "Previous or next step of a lesson"],
    ["?", "This sheet"],
  ],
  "In the editor": [
    ["F1", "Explain what is at the cursor"],
    ["Ctrl+Space", "Complete"],
    ["F12", "Go to the definition"],
    ["Shift+F12", "Go to the next use"],
    ["F8", "Go to the next problem"],
    [`${MOD}+.`, "Apply the line’s quick fix"],
    [`${MOD}+/`, "Comment lines out or in"],
    [`${MOD}+F`, "Find and replace"],
    ["Tab", "Next field, or leave the editor"],
  ],
  "In the changes": [
    ["↑ ↓", "Select a line"],
    ["Shift+↑ Shift+↓", "Select more lines"],
    ["← →", "Before or after"],
    [`${MOD}+C`, "Copy the lines as Mesa prints them"],
    ["Esc", "Select nothing"],
  ],
  "In the timeline, or presenting": [["← →", "Previous or next pass"]],
  "Stepping through a run": [
    ["↑ ↓", "Step back or on"],
    ["Home End", "Go to the start or the end"],
  ],
  "In the graph": [
    ["↑ ↓", "Select a block"],
    ["← →", "Before or after"],
    ["Enter", "Show it in the changes"],
    ["+ -", "Zoom"],
  ],
  "On a pass’s handle": [["↑ ↓", "Move the pass"]],
};

export function ShortcutSheet({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      <div class="shortcuts">
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <section>
            <h3>{title}</h3>
            <dl>
              {shortcuts.map(([keys, action]) => [
                <dt>{action}</dt>,
                <dd>
                  {keys.split(" ").map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </dd>,
              ])}
            </dl>
          </section>
        ))}
      </div>
      <label class="letter-keys">
        <input
          type="checkbox"
          class="switch"
          checked={hasLetterKeys.value}
          onChange={() => toggle(hasLetterKeys)}
        />
        Use the keys that work outside a text field
      </label>
      <p class="to-manual">
        <a href="manual/index.html#manual" target="_blank" rel="noopener">
          The manual
        </a>{" "}
        has walk-throughs, the reference and a glossary.
      </p>
    </Dialog>
  );
}
