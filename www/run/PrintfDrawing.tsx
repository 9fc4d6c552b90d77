import type { JSX } from "preact";
import { count, counted } from "../ui/words";
import type { PrintfBuffer, PrintfPart } from "../wasm/workbench";

/** How full the buffer is, and each record's bytes next to the text that they decode to. */
export function PrintfDrawing({ buffer }: { buffer: PrintfBuffer }): JSX.Element {
  const { size, counter, end, records, dropped, omitted } = buffer;
  const bytes = [0, 8, 16, 24].map((shift) =>
    ((counter >>> shift) & 255).toString(16).padStart(2, "0"),
  );
  return (
    <div class="printf">
      <meter aria-label="Bytes used" value={end} max={size} />
      <p class="quiet">
        {count(end)} of {count(size)} bytes used.{" "}
        {dropped > 0 && <b>{counted(dropped, "call")} did not fit.</b>}
      </p>
      <ol>
        <Record offset={0} parts={[{ label: "counter", bytes }]} text="" />
        {records.map((record) => (
          <Record {...record} />
        ))}
      </ol>
      {omitted > 0 && <p class="quiet">and {counted(omitted, "record")} more, not listed</p>}
    </div>
  );
}

function Record({
  offset,
  parts,
  text,
  differs,
}: {
  offset: number;
  parts: PrintfPart[];
  text: string;
  differs?: boolean;
}): JSX.Element {
  return (
    <li class={differs ? "differs" : ""}>
      <span class="offset">{offset}</span>
      {parts.map(({ label, bytes }) => (
        <span class="part">
          <code>{bytes.join(" ")}</code>
          <small>{label}</small>
        </span>
      ))}
      {text && <samp>{text.trimEnd()}</samp>}
    </li>
  );
}
