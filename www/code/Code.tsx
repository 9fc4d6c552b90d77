import type { JSX } from "preact";
import { tokenize } from "./tokens";

interface Props {
  text: string;
  /** The changed parts: where each starts and ends. */
  highlights?: [number, number][];
  /** Puts line ends in place of some spaces. */
  wrap?: (line: string) => string;
}

/** Longer lines are clipped on screen; copying and downloading give all of them. */
export const MAX_COLUMNS = 2000;

/** One line, in syntax colours and with its changed parts marked. */
export function Code({ text, highlights = [], wrap }: Props): JSX.Element {
  const line = text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS - 1)}…` : text;
  const [tokens, shown] = [tokenize(line), wrap?.(line) ?? line];
  const coloured = (start: number, end: number) => {
    const parts: (string | JSX.Element)[] = [];
    let at = start;
    for (const token of tokens.filter(({ from, to }) => to > start && from < end)) {
      const [from, to] = [Math.max(token.from, start), Math.min(token.to, end)];
      parts.push(
        shown.slice(at, from),
        <span class={token.className}>{shown.slice(from, to)}</span>,
      );
      at = to;
    }
    return [...parts, shown.slice(at, end)];
  };
  return (
    <code>
      {highlights.map(([from, to], index) => [
        coloured(highlights[index - 1]?.[1] ?? 0, from),
        <mark>{coloured(from, to)}</mark>,
      ])}
      {coloured(highlights.at(-1)?.[1] ?? 0, shown.length)}
    </code>
  );
}
