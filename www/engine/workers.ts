// The worker for the result, and the one for all that no result should wait for. `sources.ts` has the third.

import { signal } from "@preact/signals";
import type { MainApi } from "./mainWorker";
import { Supervisor } from "./supervisor";
import type { WorkbenchApi } from "./workbenchWorker";

/** Why the engine is not answering, until it answers again. */
export const engineFailure = signal<string>();

/** Reads the input, runs the passes and makes the diff. */
export const engine = new Supervisor<MainApi>(
  () => new Worker(new URL("./mainWorker.ts", import.meta.url), { type: "module" }),
  {
    patienceMs: 10_000,
    onFailure(reason, hadStarted) {
      engineFailure.value = hadStarted
        ? `The engine stopped (${reason}) and was restarted. Your input is kept.`
        : `The WebAssembly engine could not be loaded: ${reason}.`;
    },
  },
);

/** A run may use all of its step budget, on each side, and cannot be paused. Nor can a proof. */
export const newWorkbench = (): Supervisor<WorkbenchApi> =>
  new Supervisor<WorkbenchApi>(
    () => new Worker(new URL("./workbenchWorker.ts", import.meta.url), { type: "module" }),
    { patienceMs: 60_000, graceMs: 500 },
  );

export const workbench = newWorkbench();

/** How long a check or a reduction goes on before the next job has its turn. */
export const SLICE_MS = 20;

export const RUNNER_FAILED = "the interpreter stopped, or could not be loaded";
