// The workers. Each kind of work has its own, so that none waits for another.

import { signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Catalog } from "../wasm/nirlab";
import type { HelpApi, Source } from "./helpWorker";
import type { MainApi } from "./mainWorker";
import type { RunApi } from "./runWorker";
import { compile, compiledOf } from "./sources";
import { type Question, Supervisor } from "./supervisor";

const PATIENCE_MS = 10_000;
/** A run may use all of its step budget, on each side. */
const RUN_PATIENCE_MS = 60_000;

export const catalog = signal<Catalog>();
/** Why the engine is not answering, until it answers again. */
export const engineFailure = signal<string>();
/** Goes up with each new engine, which knows nothing of what the last one was told. */
export const generation = signal(0);

/** Reads the input, runs the passes and makes the diff. */
export const engine = new Supervisor<MainApi>(
  () => new Worker(new URL("./mainWorker.ts", import.meta.url), { type: "module" }),
  PATIENCE_MS,
  (reason, hadStarted) => {
    generation.value += 1;
    engineFailure.value = hadStarted
      ? `The engine stopped (${reason}) and was restarted. Your input is kept.`
      : `The WebAssembly engine could not be loaded: ${reason}.`;
  },
);

/** Starts the engine if need be. There is a catalog afterwards, unless it cannot be loaded. */
export async function engineReady(): Promise<void> {
  if (catalog.value) return;
  const loaded = await engine.ask((api) => api.catalog());
  catalog.value ??= loaded;
}

const startRunWorker = () =>
  new Worker(new URL("./runWorker.ts", import.meta.url), { type: "module" });

/** Checks, reduces and writes reports. */
export const checker = new Supervisor<RunApi>(startRunWorker, RUN_PATIENCE_MS);
/** Checks each step of a log. */
export const blamer = new Supervisor<RunApi>(startRunWorker, RUN_PATIENCE_MS);
/** Serves the Run and Picture panels. A run cannot be paused, so stopping it costs the worker. */
export const runner = new Supervisor<RunApi>(startRunWorker, RUN_PATIENCE_MS);

export const RUNNER_FAILED = "the interpreter stopped, or could not be loaded";

export const aboutInput = (input: string | Blob): Question<RunApi> => ({
  subject: { name: "input", content: input, send: (api) => load(api, input) },
});

/** A worker is sent each text once, so source must wait until it has been compiled. */
async function load(api: Remote<RunApi>, input: string | Blob): Promise<void> {
  const isSource =
    typeof input === "string" && (compiledOf(input) || (await api.languageOf(input)));
  const compiled = isSource ? await compile(input) : undefined;
  if (isSource && !compiled) throw new Error("the compiler could not be loaded");
  await api.load(input, compiled);
}

/** Helps the editor, draws the graph, grades the course and makes links. */
export const helper = new Supervisor<HelpApi>(
  () => new Worker(new URL("./helpWorker.ts", import.meta.url), { type: "module" }),
  RUN_PATIENCE_MS,
);

export const aboutText = (source: Source, text: string): Question<HelpApi> => ({
  subject: { name: source, content: text, send: (api) => api.open(source, text) },
});
