import { catalog } from "virtual:prebuilt";
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { answered } from "../state/results";
import { addStep } from "../state/steps";
import { currentSteps } from "../state/work";
import { Menu, MenuItem } from "../ui/Buttons";
import type { PassInfo } from "../wasm/nirlab";
import { focusInCard } from "./cards";

/** Every pass, in groups, and a search for one. */
export function AddMenu(): JSX.Element {
  const search = useSignal("");
  const applicable = answered.value?.answer.applicable ?? [];
  const found = catalog.passes.filter((pass) => matches(pass, search.value));
  const groups = catalog.groups.filter((title) => found.some(({ group }) => group === title));
  const clear = () => {
    search.value = "";
  };
  return (
    <Menu id="add-pass" label="Add" icon="plus" onOpen={clear}>
      <input
        type="search"
        aria-label="Find a pass"
        placeholder="Find a pass by its name or its job"
        autocomplete="off"
        autofocus
        value={search.value}
        onInput={({ currentTarget }) => {
          search.value = currentTarget.value;
        }}
      />
      <p class="quiet" aria-live="polite">
        {found.length === 0 && "No pass has these words."}
      </p>
      {groups.map((title) => (
        <>
          <h2>{title}</h2>
          {found
            .filter(({ group }) => group === title)
            .map((pass) => (
              <MenuItem
                key={pass.name}
                title={pass.name}
                badge={applicable.includes(pass.name) && "applies"}
                detail={pass.summary}
                onClick={() => add(pass)}
              />
            ))}
        </>
      ))}
    </Menu>
  );
}

/** Whether the pass's name, summary or group has each of the words. */
function matches({ name, summary, group }: PassInfo, search: string): boolean {
  const text = `nir_${name} ${summary} ${group}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** A pass goes after the last one that usually comes before it, and a second run of it to the end. */
function add(pass: PassInfo): void {
  const steps = currentSteps.value;
  const rank = (name: string) => catalog.passes.findIndex((pass) => pass.name === name);
  const place = steps.some((step) => step.pass === pass.name)
    ? steps.length
    : steps.findLastIndex((step) => rank(step.pass) < rank(pass.name)) + 1;
  addStep(pass, place);
  focusInCard(place, ".switch");
}
