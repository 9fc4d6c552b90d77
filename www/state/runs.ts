// What other panels ask the Run panel to show.

import { batch, signal } from "@preact/signals";
import type { Work } from "../wasm/nirlab";
import { panel } from "./appearance";
import { edit, setView } from "./work";

/** The invocation to step through. Until someone picks one, it is the first whose results differ. */
export const invocation = signal<number | "differing">("differing");

export const runMode = signal<"results" | "steps">("results");

/** Two shaders that are run in place of the work, and a sentence that says what they are. */
export const demonstration = signal<Work & { caption: string }>();

function showRun(change: () => void): void {
  batch(() => {
    change();
    invocation.value = "differing";
    // A counterexample is about all the passes.
    setView({ tab: "run", step: undefined });
    panel.value = "result";
  });
}

export function loadCounterexample(runInputs: string): void {
  showRun(() => edit({ runInputs }));
}

export function stepThrough(runInputs: string): void {
  showRun(() => {
    edit({ runInputs });
    runMode.value = "steps";
  });
}

export function demonstrate(pair: Work, caption: string): void {
  showRun(() => {
    demonstration.value = { ...pair, caption };
  });
}
