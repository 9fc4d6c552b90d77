// Which analyses are shown beside the code. The graph, the listing, their figures and the lessons share them.

import { batch, signal } from "@preact/signals";
import type { Side } from "./selection";

export const showsLiveness = signal(false);
/** The side that the listing shows its live ranges for. */
export const liveSide = signal<Side>("after");
export const showsWholeCode = signal(false);

/** A place in one of the graph's walks. The walk without a variable finds the constants. */
export interface WalkPlace {
  side: Side;
  variable: string | undefined;
  step: number;
}

export const walk = signal<WalkPlace>();

/** The name of a block that is to be selected, once the graph has it. */
export const wantedBlock = signal<string>();

export function hideAnalyses(): void {
  batch(() => {
    showsLiveness.value = showsWholeCode.value = false;
    liveSide.value = "after";
    walk.value = wantedBlock.value = undefined;
  });
}
