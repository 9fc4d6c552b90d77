// A piece of work as it is stored, and how a list tells it from others.

import { counted } from "../ui/words";
import type { Work } from "../wasm/nirlab";
import type { Log } from "./log";
import { activePasses } from "./steps";
import { type Kind, substance } from "./work";
import { writingsOf } from "./writing";

export interface Piece {
  /** Only the tab that gave it this id writes to it, so no tab can overwrite another's work. */
  id: string;
  kind: Kind;
  /** The file or the example that it came from. */
  source: string;
  /** When it was last changed. */
  time: number;
  work: Work;
  log?: Log | undefined;
}

/** All that a list needs, without the text, which may be megabytes. */
export interface Summary extends Pick<Piece, "id" | "kind" | "time"> {
  title: string;
  firstLine: string;
  facts: string;
  /** The same for pieces that differ only in their view. */
  digest: number;
  logId: string | undefined;
}

export const newId = (): string => `${Date.now()}.${Math.random()}`;

/** Whether two pieces differ only in their view. */
export const isTwin = (a: Summary, b: Summary): boolean =>
  a.digest === b.digest && a.firstLine === b.firstLine;

/** A long text is described by its start. */
const DESCRIBED_LENGTH = 1 << 16;

export function summarize({ id, kind, source, time, work, log }: Piece): Summary {
  // Rules and notes are worth keeping even without a shader.
  const start = work.input.slice(0, DESCRIBED_LENGTH).trim() || (writingsOf(work)[0] ?? "");
  const firstLine = start.slice(0, 80).split("\n")[0] ?? "";
  const functions = [...start.matchAll(/^(?:fn|void|float|vec\d) (\w+)\(/gm)].map(
    ([, name]) => name,
  );
  const shaderName =
    start.match(/\b(?:label|name): (.{1,40})/)?.[1] ?? functions.slice(0, 4).join(", ");
  const names = log ? [source] : [source, shaderName, rarestOps(start)];
  const bytes = log?.file.size ?? work.input.length;
  const size =
    bytes > DESCRIBED_LENGTH
      ? `${(bytes / 1e6).toFixed(1)} MB`
      : counted(start.split("\n").length, "line");
  return {
    id,
    kind: start ? kind : "copy",
    time,
    title: names.filter(Boolean).join(" · ") || firstLine,
    firstLine,
    facts: [size, activePasses(work.steps)].filter(Boolean).join(" · "),
    digest: hash(log ? log.id + substance({ ...work, input: "" }) : substance(work)),
    logId: log?.id,
  };
}

/** Every shader loads constants and moves values. What it does only once or twice tells it apart. */
function rarestOps(text: string): string {
  const counts = new Map<string, number>();
  for (const [, op = ""] of text.matchAll(/(?:(?:%|ssa_)\d+ += (?:intrinsic |@)?|^ +@)(\w+)/gm)) {
    if (!/deref|^(load_const|mov|vec\d+)$/.test(op)) counts.set(op, (counts.get(op) ?? 0) + 1);
  }
  const byRarity = [...counts].sort(([, a], [, b]) => a - b);
  return byRarity
    .map(([op]) => op)
    .slice(0, 4)
    .join(", ");
}

/** FNV-1a. */
function hash(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}
