// The rules that are being edited, and the verdict on each so far.

import { useSignal } from "@preact/signals";
import { useJob } from "../engine/jobs";
import type { Question } from "../engine/supervisor";
import type { WorkbenchApi } from "../engine/workbenchWorker";
import { workbench } from "../engine/workers";
import type { RuleList, RuleVerdict } from "../wasm/workbench";

/** A rule that is half typed is not worth the solver's time. */
const PAUSE_MS = 40;

/** By each rule's key. They outlast the dialog, since a long list takes minutes. */
const verdicts = new Map<string, RuleVerdict>();

export interface Judging {
  read?: RuleList & { text: string };
  hasFailed: boolean;
  verdicts: ReadonlyMap<string, RuleVerdict>;
}

export function useJudging(text: string): Judging {
  const judging = useSignal<Judging>({ hasFailed: false, verdicts });
  const update = (changes: Partial<Judging>) => {
    judging.value = { ...judging.value, ...changes };
  };
  const aboutRules: Question<WorkbenchApi> = {
    subject: { name: "rules", content: [text], send: (api) => api.prover.read(text) },
  };
  useJob(
    async (job) => {
      const list = await job.ask(workbench, (api) => api.prover.read(text));
      if (!list) return update({ hasFailed: true });
      update({ hasFailed: false, read: { ...list, text } });
      await job.pause(PAUSE_MS);
      for (const [position, { key }] of list.rules.entries()) {
        if (verdicts.has(key)) continue;
        const verdict = await job.ask(workbench, (api) => api.prover.judge(position), aboutRules);
        if (verdict) verdicts.set(key, verdict);
        update(verdict ? { verdicts: new Map(verdicts) } : { hasFailed: true });
      }
    },
    [text],
  );
  return judging.value;
}
