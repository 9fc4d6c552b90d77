// Talks to the help worker, which starts with the first question and is replaced if it fails.

import { type Remote, wrap } from "comlink";
import type { HelpApi, Source } from "./helpWorker";

interface Connection {
  worker: Worker;
  api: Remote<HelpApi>;
  ready: Promise<void>;
  /** What the worker has been sent. A long text is worth sending only once. */
  texts: Map<Source, string>;
}

let connection: Connection | undefined;

function connect(): Connection {
  const worker = new Worker(new URL("./helpWorker.ts", import.meta.url), { type: "module" });
  const api = wrap<HelpApi>(worker);
  const ready = new Promise<void>((resolve, reject) => {
    worker.onerror = reject;
    api.start().then(resolve, reject);
  });
  return { worker, api, ready, texts: new Map() };
}

/** Gives nothing if the worker fails. `about` is the text that the question is about. */
export async function askHelp<Reply>(
  question: (api: Remote<HelpApi>) => Reply,
  about?: [Source, string],
): Promise<Awaited<Reply> | undefined> {
  connection ??= connect();
  const { worker, api, ready, texts } = connection;
  try {
    await ready;
    const isNew = about && texts.get(about[0]) !== about[1];
    if (isNew) texts.set(...about);
    // Both go out at once, so that no other text can come between them.
    const [, reply] = await Promise.all([isNew && api.open(...about), question(api)]);
    return reply;
  } catch {
    if (connection?.worker === worker) connection = undefined;
    // The questions that it still has must fail too, and not hang.
    setTimeout(() => worker.terminate(), 1000);
    return undefined;
  }
}

/** Runs `task` on each call, one run at a time. Calls made meanwhile become one next run. */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await task();
    }
    isRunning = false;
  };
}
