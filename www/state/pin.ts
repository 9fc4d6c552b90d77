// The value that stays lit through all passes.

import { signal } from "@preact/signals";
import { computedLater } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import type { Work } from "../wasm/nirlab";
import { lastGood } from "./results";

/** The engine's name for the value, and the work in which it has that name. */
const pin = signal<{ value: number; within: Work; lasting?: number | undefined }>();

const passesOf = ({ steps }: Work) =>
  JSON.stringify(steps.flatMap(({ on, pass, options }) => (on ? [pass, options] : [])));

export function pinValue(value: number): void {
  pin.value = lastGood.value && { value, within: lastGood.value.work };
}

export function unpin(): void {
  pin.value = undefined;
}

export const pinned = computedLater(async (job) => {
  const own = pin.value;
  const work = own && lastGood.value?.work;
  if (!own || !work) return undefined;
  const { input, steps, view } = work;
  const isSameShader = input === own.within.input && view.shader === own.within.view.shader;
  // What a pass has made has no name under other passes, unless it stands for a part of the input.
  const value = passesOf(work) === passesOf(own.within) ? own.value : own.lasting;
  if (!isSameShader || value === undefined || view.against !== undefined) return undefined;
  const reply = await askRunner(job, "runs", work, (runner) =>
    runner.follow({ steps, view }, value),
  );
  if (!reply || "Err" in reply) return undefined;
  const { name, history, lasting, before, after } = reply.Ok;
  own.lasting = lasting;
  const lines = { before: new Set(before), after: new Set(after) };
  return { name, history, lines, about: lastGood.peek()?.answer.comparison };
});
