// Talks to the worker that runs shaders.

import type { Remote } from "comlink";
import { sideWorker } from "../engine/sideWorker";
import type { RunApi } from "./worker";

export const RUNNER_FAILED = "the interpreter stopped, or could not be loaded";

const ask = sideWorker<RunApi>(
  () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
);

/** Gives nothing if the worker fails. `text` is the input that the request is about. */
export function askRunner<Reply>(
  request: (api: Remote<RunApi>) => Reply,
  text?: string,
): Promise<Awaited<Reply> | undefined> {
  return ask(
    request,
    text === undefined ? text : { name: "input", text, send: (api) => api.load(text) },
  );
}
