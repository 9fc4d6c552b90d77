import { useComputed, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { shaders } from "../state/log";
import { count } from "../ui/words";
import { describe } from "./states";

const MAX_SHOWN = 30;

/** Finds dumps by their number, stage, name or pass. Every word must be there. */
export function ShaderSearch({ onPick }: { onPick: (index: number) => void }): JSX.Element {
  const query = useSignal("");
  const descriptions = useComputed(() =>
    (shaders.value?.shaders ?? []).map((_, index) => describe(index).toLowerCase()),
  );
  const words = query.value.toLowerCase().replaceAll("mesa_shader_", "").match(/\S+/g);
  const found = words
    ? descriptions.value.flatMap((text, index) =>
        words.every((word) => text.includes(word)) ? index : [],
      )
    : [];
  return (
    <div class="search">
      <input
        type="search"
        aria-label="Find a shader"
        placeholder="Find a shader by stage, name or pass"
        value={query.value}
        onInput={({ currentTarget }) => {
          query.value = currentTarget.value;
        }}
        onKeyDown={({ key }) => key === "Enter" && found[0] !== undefined && onPick(found[0])}
      />
      {found.length > 0 && (
        <ul class="matches" aria-label="Matching shaders">
          {found.slice(0, MAX_SHOWN).map((index) => (
            <li key={index}>
              <button type="button" onClick={() => onPick(index)}>
                {describe(index)}
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="quiet" aria-live="polite">
        {words && found.length === 0 && <p>No dump matches.</p>}
        {found.length > MAX_SHOWN && (
          <p>{count(found.length - MAX_SHOWN)} more match. Add a word.</p>
        )}
      </div>
    </div>
  );
}
