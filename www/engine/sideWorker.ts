// A worker beside the engine's. It starts with the first question, and is replaced if it fails.

import { type Remote, wrap } from "comlink";

interface Startable {
  start(): Promise<void>;
}

/** A text that a question is about, and how to hand it over. A long one is worth sending only once. */
export interface Subject<Api> {
  name: string;
  text: string;
  send: (api: Remote<Api>) => unknown;
}

function connect<Api extends Startable>(worker: Worker) {
  const api = wrap<Api>(worker);
  /** The questions that it still has must fail with it, and not hang. */
  const pending = new Set<() => void>();
  const fail = () => {
    worker.terminate();
    for (const reject of pending) reject();
  };
  const watch = <Reply>(reply: Promise<Reply>) =>
    new Promise<Reply>((resolve, reject) => {
      pending.add(reject);
      reply.then(resolve, reject).finally(() => pending.delete(reject));
    });
  worker.onerror = fail;
  const ready = watch((api as Startable).start());
  return { api, ready, watch, fail, texts: new Map<string, string>() };
}

/** Returns a function that asks the worker, and gives nothing if that fails. */
export function sideWorker<Api extends Startable>(create: () => Worker) {
  let connection: ReturnType<typeof connect<Api>> | undefined;
  return async <Reply>(
    question: (api: Remote<Api>) => Reply,
    subject?: Subject<Api>,
  ): Promise<Awaited<Reply> | undefined> => {
    connection ??= connect<Api>(create());
    const { api, ready, watch, fail, texts } = connection;
    try {
      await ready;
      const isNew = subject && texts.get(subject.name) !== subject.text;
      if (isNew) texts.set(subject.name, subject.text);
      // Both go out at once, so that no other text can come between them.
      const replies = Promise.all([isNew && subject.send(api), question(api)]);
      return (await watch(replies))[1];
    } catch {
      if (connection?.api === api) connection = undefined;
      fail();
      return undefined;
    }
  };
}
