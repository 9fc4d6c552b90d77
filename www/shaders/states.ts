// The history of the chosen shader, as a log tells it.

import { computed } from "@preact/signals";
import { shaders, states } from "../state/log";

/** One of Mesa's passes. It has a state only if it changed something. */
export interface LogEntry {
  pass: string;
  state?: { shader: number; previous: number | undefined; instructions: number; growth: number };
}

/** The list's row of each state. The passes that changed nothing stand in the rows between. */
export const stateRows = computed(() => {
  const all = shaders.value?.shaders ?? [];
  let row = -1;
  return states.value.map((shader) => {
    row += (all[shader]?.idlePasses.length ?? 0) + 1;
    return row;
  });
});

const trailingPasses = computed(
  () => shaders.value?.shaders[states.value.at(-1) ?? -1]?.trailingPasses ?? [],
);

const endOfStates = computed(() => (stateRows.value.at(-1) ?? -1) + 1);
export const rowCount = computed(() => endOfStates.value + trailingPasses.value.length);

/** A large log has a hundred thousand of these, so each is made only to be drawn. */
export function entryAt(row: number): LogEntry {
  const [all, rows] = [shaders.value?.shaders ?? [], stateRows.value];
  const position = rows.findIndex((stateRow) => stateRow >= row);
  const shader = states.value[position] ?? -1;
  const info = all[shader];
  if (!info) return { pass: trailingPasses.value[row - endOfStates.value] ?? "" };
  const { label, idlePasses, previous, instructions } = info;
  const ahead = (rows[position] ?? row) - row;
  if (ahead > 0) return { pass: idlePasses.at(-ahead) ?? "" };
  const growth = instructions - (all[previous ?? shader]?.instructions ?? 0);
  return { pass: label ?? `dump ${shader + 1}`, state: { shader, previous, instructions, growth } };
}

export function describe(index: number): string {
  const { stage, name, label, line } = shaders.value?.shaders[index] ?? {};
  const kind = stage?.replace("MESA_SHADER_", "").toLowerCase();
  return [index + 1, kind, name, label ?? (!shaders.value?.language && `line ${line}`)]
    .filter(Boolean)
    .join(" · ");
}
