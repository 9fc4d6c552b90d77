import type { JSX } from "preact";

/** Shows `backticks` as code. It all stays text. */
export function Message({ text }: { text: string }): JSX.Element {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
