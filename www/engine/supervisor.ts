// Starts a worker with the first question, and replaces it when it panics or hangs.
//
// Only the job that asked fails. The others start again by themselves.

import { type Remote, wrap } from "comlink";

export interface Startable {
  start(): Promise<void>;
}

/** Something long that a question is about. The worker is sent it once. */
export interface Subject<Api> {
  name: string;
  /** It is sent again when one of these is another. */
  content: unknown[];
  send: (api: Remote<Api>) => unknown;
}

export interface Question<Api> {
  subject?: Subject<Api>;
  /** How much there is to read. More gets more time. */
  bytes?: number;
}

/** The job that a question is part of. */
export interface Asker {
  signal: AbortSignal;
  restart: () => void;
}

interface Policy {
  /** How long any question may take. */
  patienceMs: number;
  /** How long a question that was cancelled may hold up the others, before the worker is replaced. */
  graceMs?: number;
  onFailure?: (reason: string, hadStarted: boolean) => void;
}

interface Connection<Api> {
  worker: Worker;
  api: Remote<Api>;
  isStarted: boolean;
  subjects: Map<string, unknown[]>;
}

const PATIENCE_MS_PER_BYTE = 0.003;
const DOWNLOAD_PATIENCE_MS = 120_000;

export class Supervisor<Api extends Startable> {
  /** Goes up with each new worker, which knows nothing of what the last one was told. */
  generation = 0;
  #connection: Connection<Api> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Fails the question that the worker is on. */
  #interrupt: ((reason: string) => void) | undefined;

  constructor(
    private readonly create: () => Worker,
    private readonly policy: Policy,
  ) {}

  /** Questions go out one at a time, so that each is timed alone and jobs take turns. A failed one gives nothing. */
  ask<Reply>(
    request: (api: Remote<Api>) => Reply,
    question: Question<Api> = {},
    asker?: Asker,
  ): Promise<Awaited<Reply> | undefined> {
    const reply = this.#queue.then(() => this.#attempt(request, question, asker));
    this.#queue = reply;
    return reply;
  }

  /** Ends the worker, once it has answered all that it was asked. The next question starts another. */
  rest(): void {
    this.#queue = this.#queue.then(() => {
      this.#connection?.worker.terminate();
      this.#connection = undefined;
    });
  }

  async #attempt<Reply>(
    request: (api: Remote<Api>) => Reply,
    { subject, bytes = 0 }: Question<Api>,
    asker: Asker | undefined,
  ): Promise<Awaited<Reply> | undefined> {
    if (asker?.signal.aborted) return undefined;
    try {
      this.#connection ??= this.#connect();
      const { worker, api, isStarted, subjects } = this.#connection;
      if (asker) worker.addEventListener("replaced", asker.restart, { signal: asker.signal });
      if (!isStarted) await this.#within(DOWNLOAD_PATIENCE_MS, (api as Startable).start());
      this.#connection.isStarted = true;

      const patience = this.policy.patienceMs + bytes * PATIENCE_MS_PER_BYTE;
      if (subject?.content.some((part, at) => part !== subjects.get(subject.name)?.[at])) {
        await this.#within(patience, subject.send(api), asker);
        subjects.set(subject.name, subject.content);
      }
      return asker?.signal.aborted ? undefined : await this.#within(patience, request(api), asker);
    } catch (error) {
      this.#disconnect(error instanceof Error ? error.message : String(error), asker);
      return undefined;
    }
  }

  #connect(): Connection<Api> {
    const worker = this.create();
    worker.onerror = () => this.#interrupt?.("its script could not be fetched");
    return { worker, api: wrap<Api>(worker), isStarted: false, subjects: new Map() };
  }

  /** The job at fault is not started again, since it would only fail again. */
  #disconnect(reason: string, atFault: Asker | undefined): void {
    const { worker, isStarted = false } = this.#connection ?? {};
    this.#connection = undefined;
    this.generation += 1;
    worker?.terminate();
    if (atFault) worker?.removeEventListener("replaced", atFault.restart);
    worker?.dispatchEvent(new Event("replaced"));
    this.policy.onFailure?.(reason, isStarted);
  }

  async #within<Reply>(millis: number, reply: Reply, asker?: Asker): Promise<Awaited<Reply>> {
    const interrupted = new Promise<never>((_, reject) => {
      this.#interrupt = (reason) => reject(new Error(reason));
    });
    const { graceMs } = this.policy;
    const hang = `no answer in ${Math.round(millis / 1000)} seconds`;
    const timer = setTimeout(() => this.#interrupt?.(hang), millis);
    const endIfCancelled = () => asker?.signal.aborted && this.#interrupt?.("it was cancelled");
    const watch = graceMs && setInterval(endIfCancelled, graceMs);
    try {
      return await Promise.race([reply, interrupted]);
    } finally {
      clearTimeout(timer);
      clearInterval(watch);
      this.#interrupt = undefined;
    }
  }
}
