// Starts a worker with the first question, and replaces it when it panics, hangs or is stopped.

import { type Remote, wrap } from "comlink";

interface Startable {
  start(): Promise<void>;
}

/** Something long that a question is about. Each worker is sent it once. */
export interface Subject<Api> {
  name: string;
  content: string | Blob;
  send: (api: Remote<Api>) => unknown;
}

export interface Question<Api> {
  subject?: Subject<Api> | undefined;
  /** How much there is to read, if not the subject. More gets more time. */
  bytes?: number;
}

interface Connection<Api> {
  worker: Worker;
  api: Remote<Api>;
  isStarted: boolean;
  subjects: Map<string, string | Blob>;
}

const PATIENCE_MS_PER_BYTE = 0.003;
const DOWNLOAD_PATIENCE_MS = 120_000;

const sizeOf = (content: string | Blob = "") =>
  typeof content === "string" ? content.length : content.size;

export class Supervisor<Api extends Startable> {
  #connection: Connection<Api> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Fails the question that the worker is on. */
  #interrupt: ((reason: string) => void) | undefined;

  constructor(
    private readonly create: () => Worker,
    /** How long any question may take. */
    private readonly patienceMs: number,
    private readonly onFailure?: (reason: string, hadStarted: boolean) => void,
  ) {}

  /** Questions go out one at a time, so that each is timed alone. A failed one gives nothing. */
  ask<Reply>(
    request: (api: Remote<Api>) => Reply,
    question: Question<Api> = {},
  ): Promise<Awaited<Reply> | undefined> {
    const reply = this.#queue.then(() => this.#attempt(request, question));
    this.#queue = reply;
    return reply;
  }

  /** Ends the worker, if it is at work. */
  stop(): void {
    this.#interrupt?.("it was stopped");
  }

  async #attempt<Reply>(
    request: (api: Remote<Api>) => Reply,
    { subject, bytes = sizeOf(subject?.content) }: Question<Api>,
  ): Promise<Awaited<Reply> | undefined> {
    try {
      this.#connection ??= this.#connect();
      const { api, isStarted, subjects } = this.#connection;
      if (!isStarted) await this.#within(DOWNLOAD_PATIENCE_MS, (api as Startable).start());
      this.#connection.isStarted = true;

      const patience = this.patienceMs + bytes * PATIENCE_MS_PER_BYTE;
      if (subject && subjects.get(subject.name) !== subject.content) {
        await this.#within(patience, subject.send(api));
        subjects.set(subject.name, subject.content);
      }
      return await this.#within(patience, request(api));
    } catch (error) {
      const failed = this.#connection;
      this.#connection = undefined;
      failed?.worker.terminate();
      this.onFailure?.(error instanceof Error ? error.message : String(error), !!failed?.isStarted);
      return undefined;
    }
  }

  #connect(): Connection<Api> {
    const worker = this.create();
    worker.onerror = () => this.#interrupt?.("its script could not be fetched");
    return { worker, api: wrap<Api>(worker), isStarted: false, subjects: new Map() };
  }

  async #within<Reply>(millis: number, reply: Reply): Promise<Awaited<Reply>> {
    const interrupted = new Promise<never>((_, reject) => {
      this.#interrupt = (reason) => reject(new Error(reason));
    });
    const hang = `no answer in ${Math.round(millis / 1000)} seconds`;
    const timer = setTimeout(() => this.#interrupt?.(hang), millis);
    try {
      return await Promise.race([reply, interrupted]);
    } finally {
      clearTimeout(timer);
      this.#interrupt = undefined;
    }
  }
}
