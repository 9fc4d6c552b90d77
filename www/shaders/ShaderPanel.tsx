import type { JSX } from "preact";
import { choice, choose, shaders, states } from "../state/log";
import { takeAsInput } from "../state/open";
import { language } from "../state/source";
import { count } from "../ui/words";
import { PassLog } from "./PassLog";
import { ShaderSearch } from "./ShaderSearch";
import { describe } from "./states";

/** Thousands of options would stall the page, and nobody could read them. The search reaches the rest. */
const MAX_LISTED = 300;

/** Appears when the input holds several shaders: a picker, and all the passes of a log. */
export function ShaderPanel(): JSX.Element | null {
  const all = shaders.value?.shaders ?? [];
  const { shader, against } = choice.value;
  if (all.length < 2) return null;

  const options = (chosen: number) => {
    const length = Math.min(all.length, MAX_LISTED);
    const first = Math.max(0, Math.min(chosen - MAX_LISTED / 2, all.length - length));
    return Array.from({ length }, (_, offset) => (
      <option key={first + offset} value={first + offset}>
        {describe(first + offset)}
      </option>
    ));
  };
  const pick = (index: number) =>
    choose({ shader: index, against: against === undefined ? undefined : all[index]?.previous });
  return (
    <section class="panel shaders" aria-label="Shaders">
      <header class="panel-bar">
        <h2>Shaders</h2>
        <span class="quiet">
          {count(all.length)} {language.value ? "entry points" : "dumps"}
        </span>
        <span class="spacer" />
        {!language.value && (
          <button type="button" class="button" onClick={() => takeAsInput(choice.value)}>
            Use as input
          </button>
        )}
      </header>
      <div class="pickers">
        <label for="shader">Shader</label>
        <select
          id="shader"
          value={shader}
          onChange={({ currentTarget }) => pick(Number(currentTarget.value))}
        >
          {options(shader)}
        </select>
        <label for="against">Compare with</label>
        <select
          id="against"
          value={against ?? ""}
          onChange={({ currentTarget: { value } }) =>
            choose({ shader, against: value ? Number(value) : undefined })
          }
        >
          <option value="">nothing: run the passes</option>
          {options(against ?? shader)}
        </select>
      </div>
      {all.length > MAX_LISTED && (
        <p class="sampled quiet">The lists have the {MAX_LISTED} nearest. Search for any other.</p>
      )}
      {all.length > 2 && <ShaderSearch onPick={pick} />}
      {states.value.length > 1 && <PassLog />}
    </section>
  );
}
