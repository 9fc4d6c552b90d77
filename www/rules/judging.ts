// The rules that are being edited, and the verdict on each so far.

import { signal } from "@preact/signals";
import type { ProveApi } from "../engine/proveWorker";
import { Supervisor } from "../engine/supervisor";
import type { RuleList, RuleVerdict } from "../wasm/workbench";

/** The solver has a budget of its own, which takes a few seconds at most. */
const PATIENCE_MS = 60_000;
/** A rule that is half typed is not worth the solver's time. */
const PAUSE_MS = 40;

const start = () =>
  new Supervisor<ProveApi>(
    () => new Worker(new URL("../engine/proveWorker.ts", import.meta.url), { type: "module" }),
    PATIENCE_MS,
  );
/** Mistakes show at once, however busy the solver is. */
const [reader, solver] = [start(), start()];

export const list = signal<RuleList & { text: string }>();
export const hasFailed = signal(false);
/** By each rule's key. */
export const verdicts = signal(new Map<string, RuleVerdict>());

let wanted: string | undefined;

export async function judgeAll(text: string): Promise<void> {
  wanted = text;
  const read = await reader.ask((api) => (wanted === text ? api.read(text) : undefined));
  if (wanted !== text) return;
  hasFailed.value = !read;
  if (!read) return;
  list.value = { ...read, text };
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  for (const [position, { key }] of read.rules.entries()) {
    if (wanted !== text) return;
    if (verdicts.value.has(key)) continue;
    const verdict = await solver.ask((api) => api.judge(position), {
      subject: { name: "rules", content: text, send: (api) => api.read(text) },
    });
    if (verdict) verdicts.value = new Map(verdicts.value).set(key, verdict);
    else if (wanted === text) hasFailed.value = true;
  }
}

export function stopJudging(): void {
  wanted = undefined;
  list.value = undefined;
}
