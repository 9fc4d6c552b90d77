import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { scrollToLine } from "../editor/view";
import { choice, choose, log, shaders } from "../state/log";
import { takeAsInput } from "../state/open";
import type { ShaderInfo } from "../wasm/nirlab";
import { areTooMany, candidates, listed } from "./listed";
import { states } from "./states";
import { Timeline } from "./Timeline";

/** Appears when the input holds several shaders: a picker, and a log's timeline. */
export function ShaderPanel(): JSX.Element | null {
  const all = shaders.value?.shaders ?? [];
  const { shader, against } = choice.value;
  useEffect(() => {
    if (all.length > 1 && !log.value) scrollToLine(all[shader]?.line ?? 1);
  }, [shader]);
  if (all.length < 2) return null;

  const indices = candidates(all);
  const options = (chosen: number) =>
    listed(indices, chosen).map((index) => (
      <option key={index} value={index}>
        {describe(all[index], index)}
      </option>
    ));
  const pick = (index: number) =>
    choose({ shader: index, against: against === undefined ? undefined : all[index]?.previous });
  return (
    <section class="panel shaders" aria-label="Shaders">
      <header class="panel-bar">
        <h2>Shaders</h2>
        <span class="quiet">{all.length.toLocaleString("en")} dumps</span>
        <span class="spacer" />
        <button type="button" class="button" onClick={() => takeAsInput(choice.value)}>
          Use as input
        </button>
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
      {areTooMany(indices) && (
        <p class="sampled quiet">The lists skip shaders. Choose one to list those around it.</p>
      )}
      {states.value.length > 1 && <Timeline />}
    </section>
  );
}

function describe(info: ShaderInfo | undefined, index: number): string {
  const { stage, name, label, line } = info ?? {};
  const kind = stage?.replace("MESA_SHADER_", "").toLowerCase();
  return [index + 1, kind, name, label ?? `line ${line}`].filter(Boolean).join(" · ");
}
