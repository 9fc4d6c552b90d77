import type { JSX } from "preact";

/** A name such as a pass's. Where it does not fit, it goes on in the next line after an underscore. */
export function Name({ text }: { text: string }): JSX.Element {
  return <span class="name">{text.split(/(?<=_)/).map((word) => [word, <wbr />])}</span>;
}
