// The history of the chosen shader, as a log tells it.

import { computed } from "@preact/signals";
import { choice, shaders } from "../state/log";

/** One of Mesa's passes. It has a state only if it changed something. */
export interface Moment {
  pass: string;
  state?: { shader: number; previous: number | undefined; instructions: number; growth: number };
}

/** For each dump, the first dump of the same shader. */
const origins = computed(() => {
  const origins: number[] = [];
  for (const { previous } of shaders.value?.shaders ?? []) {
    origins.push(origins[previous ?? -1] ?? origins.length);
  }
  return origins;
});

const origin = computed(() => origins.value[choice.value.shader]);

/** The dumps of the chosen shader, in order. */
export const states = computed(() =>
  origins.value.flatMap((first, index) => (first === origin.value ? index : [])),
);

export const moments = computed<Moment[]>(() => {
  const { shaders: all = [], trailingPasses = [] } = shaders.value ?? {};
  const idle = (passes: string[]) => passes.map((pass): Moment => ({ pass }));
  const told = states.value.flatMap((shader) => {
    const info = all[shader];
    if (!info) return [];
    const { label, idlePasses, previous, instructions } = info;
    const growth = instructions - (all[previous ?? shader]?.instructions ?? 0);
    const state = { shader, previous, instructions, growth };
    return [...idle(idlePasses), { pass: label ?? `dump ${shader + 1}`, state }];
  });
  return states.value.at(-1) === all.length - 1 ? [...told, ...idle(trailingPasses)] : told;
});
