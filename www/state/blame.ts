// Checks each step of a log in the background.

import { computed, effect, signal, untracked } from "@preact/signals";
import { aboutInput, blamer, RUNNER_FAILED } from "../engine/workers";
import type { StepVerdict } from "../wasm/workbench";
import { choice, choose, log, shaders } from "./log";
import { answered } from "./results";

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

let current = 0;

effect(() => {
  const text = source.value;
  untracked(() => {
    current += 1;
    blame.value = text ? { status: "waiting", total: total.value, steps: new Map() } : undefined;
    const isLarge = text instanceof Blob && text.size > MAX_UNASKED_BYTES;
    if (!isLarge) void startBlame(undefined, PAUSE_MS);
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
  current += 1;
  update({ status: "stopped" });
}

export async function startBlame(inputs?: string, delay = 0): Promise<void> {
  const [own, text, opened] = [++current, source.value, choice.value.shader];
  if (!text) return;
  update({ status: "checking", steps: new Map(), inputs });
  await new Promise((resolve) => setTimeout(resolve, delay));
  if (own !== current) return;
  const start = await blamer.ask((api) => api.startBlame(inputs), aboutInput(text));
  if (own !== current) return;
  if (!start || "Err" in start) return update({ status: { failure: start?.Err ?? RUNNER_FAILED } });

  const steps = new Map<number, StepVerdict>();
  while (steps.size < start.Ok) {
    const reached = await blamer.ask((api) => api.advanceBlame());
    if (own !== current) return;
    if (!reached) return update({ status: { failure: RUNNER_FAILED } });
    for (const step of reached) steps.set(step.shader, step);
    if (reached.length > 0) update({ steps });
  }
  update({ status: "done" });
  // Whoever has picked another step meanwhile, or came by a link to one, stays there.
  const fault = firstFault.value?.shader;
  if (fault !== undefined && choice.value.shader === opened && opened === firstStep()) {
    await choose({ shader: fault, against: shaders.value?.shaders[fault]?.previous });
  }
}
