// Finds the tokens of a line, for all that the page colours. The rules for NIR and source are the engine's.

import { catalog } from "virtual:prebuilt";

/** The last three are stretches within another language. */
export type Language = "nir" | "source" | "rules" | "lesson" | "comment" | "shader" | "settings";

/** A token's class, and its pattern. The first that fits wins. */
type Rule = [string, string];

/** `next` gives the language of the following line, if that can be another. */
const grammar = (rules: Rule[], next?: (line: string) => Language, lineClass?: string) => ({
  pattern: new RegExp(rules.map(([, rule], index) => `(?<_${index}>${rule})`).join("|"), "g"),
  classes: rules.map(([name]) => `token-${name}`),
  next,
  lineClass,
});

const FENCE: Rule = ["comment", /^(?:```|~~~).*/.source];
const isFence = (line: string) => /^(```|~~~)/.test(line);

const fenced = (itself: Language, rules: Rule[]) =>
  grammar([FENCE, ...rules], (line) => (isFence(line) ? "lesson" : itself), "fenced");

const afterSource = (line: string) =>
  line.replace(/\/\/.*|\/\*.*?\*\//g, "").includes("/*") ? "comment" : "source";

export const GRAMMARS = {
  nir: grammar(catalog.tokens),
  source: grammar(catalog.sourceTokens, afterSource),
  comment: grammar([["comment", /^.*?(?:\*\/|$)/.source], ...catalog.sourceTokens], (line) =>
    afterSource(`/*${line}`),
  ),
  rules: grammar([
    ["op", /(?<=\()(?:'[^']*'|"[^"]*")|@\w+|\b(?:expand|yield)\b/.source],
    ["value", /'[^']*'|"[^"]*"|[%$]\w+/.source],
    ["comment", /#.*|^\s*\/\/.*/.source],
    ["number", /(?<!\w)(?:\d[\w.]*|True|False)/.source],
  ]),
  lesson: grammar([FENCE, ["op", /^#+ .*|^- \[.\]/.source]], (line) => {
    if (!isFence(line)) return "lesson";
    return /^...\s*((test-|hidden-)?shader|nir)\b/.test(line) ? "shader" : "settings";
  }),
  shader: fenced("shader", catalog.tokens),
  settings: fenced("settings", [["block", /^[a-z ]+:/.source]]),
};

/** The rest of a longer line stays plain, which bounds the time that one line can take. */
const MAX_LENGTH = 1000;

export function tokenize(line: string, language: Language = "nir") {
  const { pattern, classes } = GRAMMARS[language];
  return Array.from(line.slice(0, MAX_LENGTH).matchAll(pattern), ({ 0: token, index, groups }) => {
    const className = classes.find((_, rule) => groups?.[`_${rule}`] !== undefined) ?? "";
    return { from: index, to: index + token.length, className };
  });
}
