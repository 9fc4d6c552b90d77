// The shaders to choose from: those in the editor, or those of a log too large for it.

import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import { ask, generation } from "../engine/client";
import type { Outline } from "../wasm/nirlab";
import { notify } from "./notices";
import { outline, setWork } from "./results";
import { setView, work } from "./work";

export interface Choice {
  shader: number;
  against?: number | undefined;
}

interface Log {
  name: string;
  file: Blob;
  outline: Outline;
  choice: Choice;
}

export const log = signal<Log>();
/** From 0 to 1 while a log opens. */
export const progress = signal<number>();

export const shaders = computed(() => log.value?.outline ?? outline.value);
export const choice = computed<Choice>(() => log.value?.choice ?? work.value.view);

/** The worker that has the log. */
let logGeneration = 0;

/** Has the worker read a log, and lists its shaders. */
export async function indexLog(file: Blob, name: string): Promise<Outline | undefined> {
  progress.value = 0;
  const report = proxy((fraction: number) => {
    if (progress.value !== undefined) progress.value = fraction;
  });
  const result = await ask((api) => api.openLog(file, report), file.size);
  progress.value = undefined;
  logGeneration = generation.value;
  if (result && "Ok" in result) return result.Ok;
  if (result) notify(`Could not open ${name}: ${result.Err}.`, { isError: true });
  closeLog();
  return undefined;
}

export function closeLog(): void {
  log.value = undefined;
  void ask((api) => api.closeLog());
}

/** The chosen shaders as an input of their own. */
export async function excerpt(chosen: Choice) {
  const open = log.value;
  if (open && logGeneration !== generation.value) await indexLog(open.file, open.name);
  const view = { ...work.value.view, against: undefined, ...chosen };
  const result = await ask((api) => api.excerpt(view));
  return result && { ...work.value, input: result[0], view: result[1] };
}

export async function choose({ shader, against }: Choice): Promise<void> {
  if (!log.value) return setView({ shader, against });
  log.value = { ...log.value, choice: { shader, against } };
  const next = await excerpt({ shader, against });
  if (next) setWork(next, "restored");
}
