// Talks to the worker, and replaces it when it panics or hangs.

import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import type { Catalog } from "../wasm/nirlab";
import type { Api } from "./worker";

export const catalog = signal<Catalog>();
/** Why the engine is not answering, until it answers again. */
export const engineFailure = signal<string>();
/** Goes up with each new worker, which knows nothing of what the last one was told. */
export const generation = signal(0);

/** How long any request may take, and how much longer for each byte of its input. */
const PATIENCE_MS = 10_000;
const PATIENCE_MS_PER_BYTE = 0.003;
const DOWNLOAD_PATIENCE_MS = 120_000;

interface Connection {
  worker: Worker;
  api: Remote<Api>;
}

let connection: Promise<Connection> | undefined;
let queue: Promise<unknown> = Promise.resolve();

async function connect(): Promise<Connection> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const api = wrap<Api>(worker);
  const unloadable = new Promise<never>((_, reject) => {
    worker.onerror = () => reject(new Error("its script could not be fetched"));
  });
  try {
    const loaded = await Promise.race([api.start(), unloadable]);
    catalog.value ??= loaded;
    return { worker, api };
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

function fail(message: string): undefined {
  connection = undefined;
  engineFailure.value = message;
  generation.value += 1;
}

const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

async function attempt<Reply>(
  request: (api: Remote<Api>) => Reply,
  bytes: number,
  basePatience = PATIENCE_MS,
): Promise<Awaited<Reply> | undefined> {
  let current: Connection;
  try {
    connection ??= connect();
    current = await connection;
  } catch (error) {
    return fail(`The WebAssembly engine could not be loaded: ${reasonOf(error)}.`);
  }
  let timer = 0;
  const patience = basePatience + bytes * PATIENCE_MS_PER_BYTE;
  const hang = new Promise<never>((_, reject) => {
    const reason = `no answer in ${Math.round(patience / 1000)} seconds`;
    timer = window.setTimeout(() => reject(new Error(reason)), patience);
  });
  try {
    return await Promise.race([request(current.api), hang]);
  } catch (error) {
    current.worker.terminate();
    fail(`The engine stopped (${reasonOf(error)}) and was restarted. Your input is kept.`);
    connection = connect();
    // The next request reports it if this one fails too.
    connection.catch(() => {});
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

/** Sends requests one at a time, so that each is timed alone. Gives nothing if the engine fails. */
export function ask<Reply extends Promise<unknown>>(
  request: (api: Remote<Api>) => Reply,
  bytes = 0,
): Promise<Awaited<Reply> | undefined> {
  const result = queue.then(() => attempt(request, bytes));
  queue = result;
  return result;
}

/** The same for a request that may wait for a download. Later requests do not wait for it. */
export function askAside<Reply extends Promise<unknown>>(
  request: (api: Remote<Api>) => Reply,
  bytes = 0,
): Promise<Awaited<Reply> | undefined> {
  return queue.then(() => attempt(request, bytes, DOWNLOAD_PATIENCE_MS));
}
