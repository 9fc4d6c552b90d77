import type { JSX } from "preact";
import type { PrintfBuffer, PrintfPart } from "../wasm/workbench";

const count = (number: number) => number.toLocaleString("en");

/** How full the buffer is, and each record's bytes next to the text that they decode to. */
export function PrintfDrawing({ buffer }: { buffer: PrintfBuffer }): JSX.Element {
  const { size, counter, end, records } = buffer;
  const bytes = [0, 8, 16, 24].map((shift) =>
    ((counter >>> shift) & 255).toString(16).padStart(2, "0"),
  );
  return (
    <div class="printf">
      <meter aria-label="Bytes used" value={end} max={size} />
      <p class="quiet">
        {count(end)} of {count(size)} bytes used.{" "}
        {counter !== end && <b>The counter is at {count(counter)}, so some calls did not fit.</b>}
      </p>
      <ol>
        <Record offset={0} parts={[{ label: "counter", bytes }]} text="" />
        {records.map((record) => (
          <Record {...record} />
        ))}
      </ol>
    </div>
  );
}

function Record({
  offset,
  parts,
  text,
}: {
  offset: number;
  parts: PrintfPart[];
  text: string;
}): JSX.Element {
  return (
    <li>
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
