// Small pictures of what a number or an access means.

import type { JSX } from "preact";
import { Message } from "../ui/Message";
import type { Bounds, FloatBits } from "../wasm/workbench";

export function FloatDrawing({ float }: { float: FloatBits }): JSX.Element {
  return (
    <figure class="float-bits">
      {(["sign", "exponent", "mantissa"] as const).map((field) => (
        <span class={field}>
          <code>{float[field]}</code>
          <small>{field}</small>
        </span>
      ))}
      <figcaption>{float.meaning}</figcaption>
    </figure>
  );
}

/** The memory as a bar, and the access on it. One that is far outside is drawn beyond a gap. */
export function BoundsDrawing({ access }: { access: Bounds }): JSX.Element {
  const { offset, bytes, size, isOutside, description } = access;
  const MARGIN = 14;
  const scale = (100 - 2 * MARGIN) / Math.max(size, 1);
  const width = Math.min(Math.max(bytes * scale, 1.5), isOutside ? MARGIN - 5 : 100 - 2 * MARGIN);
  const exact = MARGIN + offset * scale;
  const left = Math.min(Math.max(exact, 0), 100 - width);
  return (
    <figure class={`bounds ${isOutside ? "outside" : ""}`}>
      <div aria-hidden="true">
        <span
          class="room"
          style={{ inset: `0 ${MARGIN}%` }}
          data-size={size.toLocaleString("en")}
        />
        {left !== exact && (
          <span class="gap" style={{ left: `${exact < 0 ? MARGIN - 3.5 : 100 - MARGIN + 1}%` }}>
            ⋯
          </span>
        )}
        <span class="access" style={{ left: `${left}%`, width: `${width}%` }} />
      </div>
      <figcaption>
        <Message text={description} />
      </figcaption>
    </figure>
  );
}
