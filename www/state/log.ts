// The shaders to choose from: those in the editor, or those of a log too large for it.

import { computed, signal } from "@preact/signals";
import { proxy } from "comlink";
import { engine } from "../engine/workers";
import { notify } from "../ui/notices";
import type { Outline, View, Work } from "../wasm/nirlab";
import { outline, setWork } from "./results";
import { setView, work } from "./work";

export type Choice = Pick<View, "shader" | "against">;

/** The editor has only the chosen states of it. */
export interface Log {
  id: string;
  name: string;
  file: Blob;
  choice: Choice;
}

export const log = signal<Log>();
/** From 0 to 1 while a log opens. */
export const progress = signal<number>();

/** The log that the engine has read, and which engine that was. */
const indexed = signal<{ file: Blob; outline: Outline; generation: number }>();

export const shaders = computed(() => {
  if (!log.value) return outline.value;
  return indexed.value?.file === log.value.file ? indexed.value.outline : undefined;
});
export const choice = computed<Choice>(() => log.value?.choice ?? work.value.view);

/** For each dump, the first dump of the same shader. */
const origins = computed(() => {
  const origins: number[] = [];
  for (const { previous } of shaders.value?.shaders ?? []) {
    origins.push(origins[previous ?? -1] ?? origins.length);
  }
  return origins;
});

const origin = computed(() => origins.value[choice.value.shader]);

/** The dumps of the chosen shader, in order. */
export const states = computed(() => {
  const [all, chosen] = [origins.value, origin.value];
  return all.map((_, index) => index).filter((index) => all[index] === chosen);
});

/** Has the engine read a log, unless it has it already, and lists its shaders. */
export async function indexLog(file: Blob, name: string): Promise<Outline | undefined> {
  const last = indexed.value;
  if (last?.file === file && last.generation === engine.generation) return last.outline;
  progress.value = 0;
  const report = proxy((fraction: number) => {
    if (progress.value !== undefined) progress.value = fraction;
  });
  const result = await engine.ask((api) => api.openLog(file, report), { bytes: file.size });
  progress.value = undefined;
  if (typeof result === "object") {
    indexed.value = { file, outline: result, generation: engine.generation };
    return result;
  }
  if (result) notify(`Could not open ${name}: ${result}.`, { isError: true });
  // The log on view is still listed, and is read again when it is next needed.
  indexed.value = last && { ...last, generation: -1 };
  void engine.ask((api) => api.closeLog());
  return undefined;
}

/** Makes a log the one to choose from, or closes the one that is. */
export async function showLog(next?: Log): Promise<void> {
  log.value = next;
  if (!next) {
    if (indexed.value) void engine.ask((api) => api.closeLog());
    indexed.value = undefined;
  } else if (next.file.size === 0) {
    log.value = undefined;
    const advice = "Only the states on view are left; open it again for the rest.";
    notify(`The browser did not store all of ${next.name}. ${advice}`, { isError: true });
  } else if (!(await indexLog(next.file, next.name)) && log.value === next) {
    log.value = undefined;
  }
}

/** The chosen shaders, of the log that the engine has or else of the editor, as an input of their own. */
export async function excerpt(chosen: Choice): Promise<Pick<Work, "input" | "view"> | undefined> {
  const view = { ...work.value.view, against: undefined, ...chosen };
  const result = await engine.ask((api) => api.excerpt(view), { bytes: 1 << 24 });
  return result && { input: result[0], view: result[1] };
}

/** Tells whether the engine has the log on view, if there is one. */
export async function ensureLog(): Promise<boolean> {
  return !log.value || !!(await indexLog(log.value.file, log.value.name));
}

export async function choose({ shader, against }: Choice): Promise<void> {
  if (!log.value) return setView({ shader, against });
  const chosen = { ...log.value, choice: { shader, against } };
  log.value = chosen;
  const next = (await ensureLog()) && (await excerpt(chosen.choice));
  if (next && log.value === chosen) setWork({ ...work.value, ...next }, "restored");
}
