import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { choose, language, stage, takeNirAsInput } from "../state/source";

/** What a source was taken to be, and the way to its NIR. */
export function SourceBar(): JSX.Element {
  const { stages } = catalog;
  const [current] = stages.find(([, mesa]) => mesa === stage.value) ?? [];
  return (
    <>
      {language.value === "spirv" ? (
        <span class="quiet">SPIR-V</span>
      ) : (
        <select
          aria-label="Language"
          value={language.value}
          onChange={({ currentTarget }) => choose("language", currentTarget.value)}
        >
          <option value="glsl">GLSL</option>
          <option value="wgsl">WGSL</option>
        </select>
      )}
      {language.value === "glsl" && (
        <select
          aria-label="Stage"
          value={current ?? ""}
          onChange={({ currentTarget }) => choose("stage", currentTarget.value)}
        >
          {!current && <option value="">stage…</option>}
          {stages.map(([name]) => (
            <option value={name}>{name.replace("_", " ")}</option>
          ))}
        </select>
      )}
      <span class="spacer" />
      <button type="button" class="button" title="Edit the NIR itself" onClick={takeNirAsInput}>
        Use as input
      </button>
    </>
  );
}
