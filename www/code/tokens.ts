// Colours a line by the engine's rules.

import { computed } from "@preact/signals";
import { catalog } from "../engine/workers";

export interface Token {
  from: number;
  to: number;
  className: string;
}

/** The rest of a longer line stays plain, which bounds the time that one line can take. */
const MAX_LENGTH = 1000;

const pattern = computed(() => {
  const rules = catalog.value?.tokens.map(([name, rule]) => `(?<${name}>${rule})`);
  return rules && new RegExp(rules.join("|"), "g");
});

export function tokenize(line: string): Token[] {
  if (!pattern.value) return [];
  return Array.from(line.slice(0, MAX_LENGTH).matchAll(pattern.value), (match) => {
    const [name] = Object.entries(match.groups ?? {}).find(([, text]) => text !== undefined) ?? [];
    return { from: match.index, to: match.index + match[0].length, className: `token-${name}` };
  });
}
