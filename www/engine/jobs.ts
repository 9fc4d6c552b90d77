// Work that takes several steps, and that a newer wish may overtake. All cancelling is done here.
//
// A job is an async function that waits only through its `Job`, and gets no further once it is cancelled. A
// worker gets one question at a time, so long jobs ask for 20 ms at a time, and take turns.

import { effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Remote } from "comlink";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Asker, Question, Startable, Supervisor } from "./supervisor";

export type Task<Result = void> = (job: Job) => Promise<Result>;

/** A task waits only through its job. Once that is cancelled, the task gets no further than its next wait. */
export class Job implements Asker {
  constructor(
    readonly signal: AbortSignal,
    readonly restart: () => void,
  ) {}

  async wait<Value>(promise: Promise<Value>): Promise<Value> {
    const value = await promise;
    this.signal.throwIfAborted();
    return value;
  }

  pause(millis: number): Promise<void> {
    return this.wait(new Promise((resume) => setTimeout(resume, millis)));
  }

  /** If another's question costs the worker, the task starts again, since all that it left there is gone. */
  ask<Api extends Startable, Reply>(
    worker: Supervisor<Api>,
    request: (api: Remote<Api>) => Reply,
    question?: Question<Api>,
  ): Promise<Awaited<Reply> | undefined> {
    return this.wait(worker.ask(request, question, this));
  }

  /** For a task that has left something in a worker for later questions. It stays ready to start again. */
  stay(): Promise<never> {
    return new Promise(() => {});
  }
}

/** Returns the function that cancels it, as an effect wants it. */
export function startJob(task: Task): () => void {
  let current: AbortController | undefined;
  const start = async () => {
    current?.abort();
    const own = new AbortController();
    current = own;
    try {
      await task(new Job(own.signal, start));
    } catch (error) {
      if (error !== own.signal.reason) throw error;
    } finally {
      own.abort();
    }
  };
  void start();
  return () => current?.abort();
}

/** Has one job at a time, so a new one cancels the last. */
export class Slot {
  #cancel = () => {};

  start(task: Task): void {
    this.#cancel();
    this.#cancel = untracked(() => startJob(task));
  }

  stop(): void {
    this.#cancel();
  }
}

/** Like `computed`, of the signals that the task reads before it first waits. The last value stays meanwhile. */
export function computedLater<Value>(task: Task<Value>): ReadonlySignal<Value | undefined> {
  const result = signal<Value>();
  effect(() =>
    startJob(async (job) => {
      result.value = await job.wait(task(job));
    }),
  );
  return result;
}

/** The same for a component, whose task runs again when one of its `inputs` changes. */
export function useJob<Value>(task: Task<Value>, inputs: unknown[]): Value | undefined {
  const [result, setResult] = useState<Value>();
  useLayoutEffect(() => startJob(async (job) => setResult(await job.wait(task(job)))), inputs);
  return result;
}
