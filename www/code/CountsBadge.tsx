import type { JSX } from "preact";
import type { Counts } from "../wasm/nirlab";
import { MARKS } from "./marks";

export function CountsBadge({ counts }: { counts: Counts }): JSX.Element {
  const marks = Object.values(MARKS).filter(({ name }) => name !== "moved" || counts.moved > 0);
  return (
    <span class="counts">
      {marks.map(({ name, sign }) => (
        <span class={counts[name] > 0 ? name : "quiet"} title={`Instructions ${name}`}>
          {sign}
          {counts[name].toLocaleString("en")}{" "}
        </span>
      ))}
    </span>
  );
}
