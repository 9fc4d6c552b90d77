// The two ways to bring a pass into the list.

import type { JSX } from "preact";
import { catalog } from "../engine/workers";
import { answered } from "../state/results";
import { addStep } from "../state/steps";
import { currentSteps } from "../state/work";
import { Menu, MenuItem } from "../ui/Buttons";
import type { PassInfo } from "../wasm/nirlab";
import { focusInCard } from "./cards";

function grouped(isWanted: (pass: PassInfo) => boolean): [string, PassInfo[]][] {
  const { groups = [], passes = [] } = catalog.value ?? {};
  const members = (title: string) =>
    passes.filter((pass) => pass.group === title && isWanted(pass));
  return groups
    .map((title): [string, PassInfo[]] => [title, members(title)])
    .filter(([, members]) => members.length > 0);
}

/** Any pass, at the end of the list. */
export function AddMenu(): JSX.Element {
  return (
    <Menu id="add-pass" label="Add" icon="plus">
      {grouped(() => true).map(([title, passes]) => (
        <>
          <h2>{title}</h2>
          {passes.map((pass) => (
            <MenuItem title={pass.name} detail={pass.summary} onClick={() => addStep(pass)} />
          ))}
        </>
      ))}
    </Menu>
  );
}

/** The passes that are not in the list. Each goes in at its usual place. */
export function Shelves(): JSX.Element {
  const steps = currentSteps.value;
  const applicable = answered.value?.answer.applicable ?? [];
  return (
    <>
      {grouped(({ name }) => steps.every(({ pass }) => pass !== name)).map(([title, passes]) => (
        <div class="shelf">
          <h3>{title}</h3>
          {passes.map((pass) => {
            const applies = applicable.includes(pass.name);
            return (
              <button
                key={pass.name}
                type="button"
                class={`chip name ${applies ? "has-work" : ""}`}
                aria-label={`Add ${pass.name}${applies ? ", which applies" : ""}`}
                title={`${pass.summary}${applies ? " The input has what it looks for." : ""}`}
                onClick={() => insert(pass)}
              >
                {pass.name}
              </button>
            );
          })}
        </div>
      ))}
    </>
  );
}

/** After the last pass that usually comes before it. The chip goes, so the focus follows the pass. */
function insert(pass: PassInfo): void {
  const rank = (name: string) => catalog.value?.passes.findIndex((pass) => pass.name === name) ?? 0;
  const place = currentSteps.value.findLastIndex((step) => rank(step.pass) < rank(pass.name)) + 1;
  addStep(pass, place);
  focusInCard(place, ".switch");
}
