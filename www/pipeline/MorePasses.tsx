// The two ways to bring a pass into the list.

import { catalog } from "virtual:prebuilt";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { answered } from "../state/results";
import { addStep } from "../state/steps";
import { currentSteps } from "../state/work";
import { Menu, MenuItem } from "../ui/Buttons";
import type { PassInfo } from "../wasm/nirlab";
import { focusInCard } from "./cards";

function grouped(isWanted: (pass: PassInfo) => boolean): [string, PassInfo[]][] {
  const { groups, passes } = catalog;
  const members = (title: string) =>
    passes.filter((pass) => pass.group === title && isWanted(pass));
  return groups
    .map((title): [string, PassInfo[]] => [title, members(title)])
    .filter(([, members]) => members.length > 0);
}

/** Whether the pass's name, summary or group has each of the words. */
function matches({ name, summary, group }: PassInfo, search: string): boolean {
  const text = `nir_${name} ${summary} ${group}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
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

/** The passes that are not in the list or, during a search, all that it finds. Each goes in at its usual place. */
export function Shelves(): JSX.Element {
  const steps = currentSteps.value;
  const applicable = answered.value?.answer.applicable ?? [];
  const search = useSignal("");
  const isSearching = search.value.trim() !== "";
  const shelves = grouped((pass) =>
    isSearching ? matches(pass, search.value) : steps.every((step) => step.pass !== pass.name),
  );
  return (
    <>
      <div class="pass-search">
        <input
          type="search"
          aria-label="Find a pass"
          placeholder="Find a pass by its name or its job"
          autocomplete="off"
          value={search.value}
          onInput={({ currentTarget }) => {
            search.value = currentTarget.value;
          }}
        />
        <p class="quiet" aria-live="polite">
          {isSearching && shelves.length === 0 && "No pass has these words."}
        </p>
      </div>
      {shelves.map(([title, passes]) => (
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

/** After the last pass that usually comes before it. The chip may go, so the focus follows the pass. */
function insert(pass: PassInfo): void {
  const rank = (name: string) => catalog.passes.findIndex((pass) => pass.name === name);
  const place = currentSteps.value.findLastIndex((step) => rank(step.pass) < rank(pass.name)) + 1;
  addStep(pass, place);
  focusInCard(place, ".switch");
}
