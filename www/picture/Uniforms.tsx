import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { type Branch, leaves, readTree, withLeaf, writeTree } from "../state/json";
import { edit } from "../state/work";
import { asBits, isWord, reread } from "./bits";
import type { LivePictures } from "./usePictures";

const MAX_SLIDERS = 64;

/** A slider for each number of the uniforms and UBOs that the picture depends on. */
export function Uniforms({
  inputs,
  given: givenInputs,
  members,
}: Pick<LivePictures, "inputs" | "given" | "members">): JSX.Element | null {
  const [used, given] = [inputs, givenInputs].map((json) => readTree(json || "{}"));
  if (!used || !given) return null;
  const lists = leaves(used).flatMap(([path, values]) => {
    const [space = "", name = "", type = ""] = path;
    if (!["uniforms", "ubo"].includes(space) || path.length > 3 || !Array.isArray(values))
      return [];
    // What was given is newer than what was last drawn.
    const piece = branchAt(given, space, name) ?? branchAt(used, space, name) ?? {};
    const current = [piece[type]].flat().filter((value) => typeof value === "string");
    const numbers = values.map((value, index) => current[index] ?? value);
    const set = (index: number, value: string) => {
      const changed = { ...piece, [type]: numbers.with(index, value) };
      edit({ runInputs: writeTree(withLeaf(given, [space, name], changed)) });
    };
    const own = members.filter(({ block }) => space === "ubo" && block === name);
    if (own.length > 0 && isWord(type)) {
      return own
        .filter(({ word }) => word < numbers.length)
        .map(({ name: label, word, element }) => ({
          label,
          value: reread(numbers[word] ?? "", type, element),
          type: element as string,
          onChange: (next: string) => set(word, element === type ? next : asBits(next, element)),
        }));
    }
    const title = space === "ubo" ? `UBO ${name}` : name;
    return numbers.map((value, index) => ({
      label: numbers.length > 1 ? `${title}[${index}]` : title,
      value,
      type,
      onChange: (next: string) => set(index, next),
    }));
  });
  if (lists.length === 0) return null;
  return (
    <section class="uniforms" aria-label="Uniforms">
      {lists.slice(0, MAX_SLIDERS).map((slider, index) => (
        <Slider key={`${index} ${slider.label}`} {...slider} />
      ))}
      {lists.length > MAX_SLIDERS && <p class="quiet">The Run tab has the other inputs.</p>}
    </section>
  );
}

function branchAt(tree: Branch, space: string, name: string): Branch | undefined {
  return (tree[space] as Branch | undefined)?.[name] as Branch | undefined;
}

interface SliderProps {
  label: string;
  value: string;
  /** As in `f32`. */
  type: string;
  onChange: (value: string) => void;
}

function Slider({ label, value, type, onChange }: SliderProps): JSX.Element {
  const [number, isFloat] = [Number(value) || 0, type.startsWith("f")];
  // The range holds still under the hand, and grows only for a number that is typed.
  const reach = useRef(0);
  if (reach.current === 0 || Math.abs(number) > reach.current) {
    reach.current = Math.max(isFloat ? 1 : 16, Math.ceil(2 * Math.abs(number)));
  }
  return (
    <div>
      <code title={label}>{label}</code>
      <input
        type="range"
        aria-label={label}
        min={isFloat ? -reach.current : 0}
        max={reach.current}
        step={isFloat ? 0.01 : 1}
        value={number}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      <input
        type="text"
        aria-label={`${label}, as a number`}
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value.trim())}
      />
    </div>
  );
}
