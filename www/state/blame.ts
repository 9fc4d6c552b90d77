// Checks each step of a log in the background.

import { computed, effect, signal, untracked } from "@preact/signals";
import { type Job, Slot } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED, SLICE_MS, workbench } from "../engine/workers";
import type { StepVerdict } from "../wasm/workbench";
import { choice, choose, log, shaders } from "./log";
import { answered } from "./results";
import { definitions } from "./work";

export interface Blame {
  status: "waiting" | "checking" | "stopped" | "done" | { failure: string };
  total: number;
  /** By the state that each step leads to, in the order of the log. */
  steps: ReadonlyMap<number, StepVerdict>;
  /** The only inputs that are tried, if any. */
  inputs?: string | undefined;
}

/** Missing unless the input is a log. */
export const blame = signal<Blame>();

export const firstFault = computed(() =>
  [...(blame.value?.steps.values() ?? [])].find(({ verdict }) => verdict === "differs"),
);

/** The check needs a copy of the log, so a larger one waits to be asked. */
const MAX_UNASKED_BYTES = 32 << 20;
/** The step on view is checked first. */
const PAUSE_MS = 400;

const total = computed(
  () => shaders.value?.shaders.filter(({ previous }) => previous !== undefined).length ?? 0,
);
/** A single step has the usual verdict. */
const source = computed(() =>
  total.value > 1 ? (log.value?.file ?? answered.value?.work.input) : undefined,
);

const blaming = new Slot();

effect(() => {
  const text = source.value;
  definitions.value;
  untracked(() => {
    blaming.stop();
    blame.value = text ? { status: "waiting", total: total.value, steps: new Map() } : undefined;
    const isLarge = text instanceof Blob && text.size > MAX_UNASKED_BYTES;
    if (!isLarge) startBlame(undefined, PAUSE_MS);
  });
});

/** The state that a log opens on. */
function firstStep(): number | undefined {
  return shaders.value?.shaders.findIndex(({ label, previous }) => label && previous !== undefined);
}

function update(changes: Partial<Blame>): void {
  blame.value &&= { ...blame.value, ...changes };
}

export function stopBlame(): void {
  blaming.stop();
  update({ status: "stopped" });
}

export function startBlame(inputs?: string, delay = 0): void {
  const [text, opened] = [source.value, choice.value.shader];
  if (!text) return;
  // A job that has to start again goes on from here.
  const steps = new Map<number, StepVerdict>();
  update({ status: "checking", steps, inputs });
  blaming.start(async (job) => {
    await job.pause(delay);
    await checkSteps(job, text, steps, inputs);
    // Whoever has picked another step meanwhile, or came by a link to one, stays there.
    const fault = blame.value?.status === "done" ? firstFault.value?.shader : undefined;
    if (fault !== undefined && choice.value.shader === opened && opened === firstStep()) {
      await choose({ shader: fault, against: shaders.value?.shaders[fault]?.previous });
    }
  });
}

async function checkSteps(
  job: Job,
  text: string | Blob,
  steps: Map<number, StepVerdict>,
  inputs?: string,
): Promise<void> {
  const subject = { input: text, definitions: definitions.value };
  const start = await askRunner(job, "blame", subject, (runner) =>
    runner.startBlame(inputs, steps.size),
  );
  if (!start || "Err" in start) return update({ status: { failure: start?.Err ?? RUNNER_FAILED } });

  while (steps.size < start.Ok) {
    const reached = await job.ask(workbench, (api) => api.blame.advanceBlame(SLICE_MS));
    if (!reached) return update({ status: { failure: RUNNER_FAILED } });
    for (const step of reached) steps.set(step.shader, step);
    if (reached.length > 0) update({ steps });
  }
  update({ status: "done" });
}
