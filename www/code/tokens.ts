// Colours a line by the engine's rules.

import { catalog } from "virtual:prebuilt";

export interface Token {
  from: number;
  to: number;
  className: string;
}

/** The rest of a longer line stays plain, which bounds the time that one line can take. */
const MAX_LENGTH = 1000;

const patternOf = (kind: "tokens" | "sourceTokens") =>
  new RegExp(catalog[kind].map(([name, rule]) => `(?<${name}>${rule})`).join("|"), "g");
const [NIR, SOURCE] = [patternOf("tokens"), patternOf("sourceTokens")];

export function tokenize(line: string, isSource = false): Token[] {
  const pattern = isSource ? SOURCE : NIR;
  return Array.from(line.slice(0, MAX_LENGTH).matchAll(pattern), (match) => {
    const [name] = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined) ?? [];
    return { from: match.index, to: match.index + match[0].length, className: `token-${name}` };
  });
}
