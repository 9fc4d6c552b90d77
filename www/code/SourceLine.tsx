import type { JSX } from "preact";
import { reveal } from "../state/input";
import type { TextRange } from "../wasm/nirlab";

/** Names a line of the source, and leads there. */
export function SourceLine({ place }: { place: TextRange }): JSX.Element {
  return (
    <button type="button" class="link" onClick={() => reveal(place)}>
      source line {place.line}
    </button>
  );
}
