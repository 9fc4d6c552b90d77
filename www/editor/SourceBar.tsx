import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { choose, language, takeNirAsInput, takenAs } from "../state/source";

/** By the names that a line `// language: …` has for them. */
const DIALECTS = {
  vulkan: "Vulkan GLSL",
  opengl: "OpenGL GLSL",
  webgl: "WebGL GLSL",
  shadertoy: "Shadertoy",
  "three.js": "three.js",
  hlsl: "HLSL",
  wgsl: "WGSL",
  "wgsl-unguarded": "WGSL, unguarded",
};

/** What a source was taken to be, and the way to its NIR. */
export function SourceBar(): JSX.Element {
  const { dialect = "", stage = "" } = takenAs.value ?? {};
  return (
    <>
      {language.value === "spirv" ? (
        <span class="quiet">SPIR-V</span>
      ) : (
        <select
          aria-label="Language"
          value={dialect}
          onChange={({ currentTarget }) => choose("language", currentTarget.value)}
        >
          {!dialect && <option value="">language…</option>}
          {Object.entries(DIALECTS).map(([name, title]) => (
            <option value={name}>{title}</option>
          ))}
        </select>
      )}
      {stage && (
        <select
          aria-label="Stage"
          value={stage}
          onChange={({ currentTarget }) => choose("stage", currentTarget.value)}
        >
          {catalog.stages.map((name) => (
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
