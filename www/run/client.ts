// Talks to the worker that runs shaders. It starts with the first request, and again after a failure.

import { type Remote, wrap } from "comlink";
import type { RunApi } from "./worker";

interface Connection {
  worker: Worker;
  api: Remote<RunApi>;
  ready: Promise<void>;
  input?: string;
}

let connection: Connection | undefined;

function connect(): Connection {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const api = wrap<RunApi>(worker);
  const ready = new Promise<void>((resolve, reject) => {
    worker.onerror = reject;
    api.start().then(resolve, reject);
  });
  return { worker, api, ready };
}

export const RUNNER_FAILED = "the interpreter stopped, or could not be loaded";

/** Gives nothing if the worker fails. `input` is the text that the request is about. */
export async function askRunner<Reply>(
  request: (api: Remote<RunApi>) => Reply,
  input?: string,
): Promise<Awaited<Reply> | undefined> {
  connection ??= connect();
  const current = connection;
  try {
    await current.ready;
    const isNew = input !== undefined && current.input !== input;
    if (isNew) current.input = input;
    const [, reply] = await Promise.all([isNew && current.api.load(input), request(current.api)]);
    return reply;
  } catch {
    if (connection === current) connection = undefined;
    // The requests that it still has must fail too, and not hang.
    setTimeout(() => current.worker.terminate(), 1000);
    return undefined;
  }
}
