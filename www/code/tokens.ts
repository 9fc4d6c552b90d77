// Finds the tokens of a line, for all that the page colours. The rules for NIR and source are the engine's.

import { catalog } from "virtual:prebuilt";

export interface Token {
  from: number;
  to: number;
  className: string;
}

/** The last three are stretches within another language. */
export type Language = "nir" | "source" | "rules" | "lesson" | "comment" | "shader" | "settings";

interface Grammar {
  pattern: RegExp;
  /** The language of the line after this one, if it can be another. */
  next?: (line: string) => Language;
  lineClass?: string;
}

/** A token's class, and its pattern. The first that fits wins. */
type Rule = [string, string];

const patternOf = (rules: Rule[]) =>
  new RegExp(rules.map(([name, rule]) => `(?<${name}>${rule})`).join("|"), "g");

/** Lets comments take another form besides. */
const withComment = (rules: Rule[], form: RegExp) =>
  rules.map(([name, rule]): Rule => [name, name === "comment" ? `${form.source}|${rule}` : rule]);

const FENCE = /^(?:```|~~~).*/;

const afterSource = (line: string) =>
  line.replace(/\/\/.*|\/\*.*?\*\//g, "").includes("/*") ? "comment" : "source";

function afterProse(line: string): Language {
  if (!FENCE.test(line)) return "lesson";
  return /^...\s*(shader|nir)\b/.test(line) ? "shader" : "settings";
}

export const GRAMMARS: Record<Language, Grammar> = {
  nir: { pattern: patternOf(catalog.tokens) },
  source: { pattern: patternOf(catalog.sourceTokens), next: afterSource },
  comment: {
    pattern: patternOf(withComment(catalog.sourceTokens, /^.*?(?:\*\/|$)/)),
    next: (line) => (line.includes("*/") ? afterSource(line.replace(/.*?\*\//, "")) : "comment"),
  },
  rules: {
    pattern: patternOf([
      ["op", /(?<=\()(?:'[^']*'|"[^"]*")|@\w+|\b(?:expand|yield)\b/.source],
      ["value", /'[^']*'|"[^"]*"|[%$]\w+/.source],
      ["comment", /#.*|^\s*\/\/.*/.source],
      ["number", /(?<!\w)(?:\d[\w.]*|True|False)/.source],
    ]),
  },
  lesson: {
    pattern: patternOf([
      ["comment", FENCE.source],
      ["op", /^#+ .*|^- \[.\]/.source],
    ]),
    next: afterProse,
  },
  shader: {
    pattern: patternOf(withComment(catalog.tokens, FENCE)),
    next: (line) => (FENCE.test(line) ? "lesson" : "shader"),
    lineClass: "fenced",
  },
  settings: {
    pattern: patternOf([
      ["comment", FENCE.source],
      ["block", /^[a-z ]+:/.source],
    ]),
    next: (line) => (FENCE.test(line) ? "lesson" : "settings"),
    lineClass: "fenced",
  },
};

/** The rest of a longer line stays plain, which bounds the time that one line can take. */
const MAX_LENGTH = 1000;

export function tokenize(line: string, language: Language = "nir"): Token[] {
  const matches = line.slice(0, MAX_LENGTH).matchAll(GRAMMARS[language].pattern);
  return Array.from(matches, ({ 0: token, index, groups = {} }) => {
    const name = Object.keys(groups).find((name) => groups[name] !== undefined);
    return { from: index, to: index + token.length, className: `token-${name}` };
  });
}
