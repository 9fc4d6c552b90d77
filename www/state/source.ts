// An input that is source: its language and stage, and the tie between its lines and those of the result.

import { computed, effect } from "@preact/signals";
import { computedLater } from "../engine/jobs";
import { compiledOf, compiler } from "../engine/sources";
import { engine } from "../engine/workers";
import { notify } from "../ui/notices";
import { cursorLine, litStretch } from "./input";
import { openWork } from "./open";
import { comparison, isAboutInput, lastGood, outline, refresh } from "./results";
import { explanation, selection } from "./selection";
import { currentView, edit, work } from "./work";

/** Missing for NIR. */
export const language = computed(() => outline.value?.language);

/** The first example is known to be source before the engine has started, so the layout does not jump. */
export const isSource = computed(
  () => !!(outline.value ? language.value : compiledOf(work.value.input)),
);

/** The source of the result on view, which stays while the text is broken. */
const shown = computed(() => compiledOf(lastGood.value?.work.input ?? ""));

/** Of the result on view, as in `MESA_SHADER_FRAGMENT`. */
export const stage = computed(() => shown.value?.shaders[currentView.value.shader]?.stage);

/** The dialect and the stage that are in force, also while the text is broken. */
export const takenAs = computed(() => outline.value?.takenAs);

/** Whether a picture is to be shown with its first row at the bottom. */
export const rises = computed(() => !!shown.value?.rises);

/** The lines of the result that come from the source line with the cursor. */
export const linesOfCursor = computedLater(async (job) => {
  const line = language.value && comparison.value && isAboutInput.value && cursorLine.value;
  const lines = line && (await job.ask(engine, (api) => api.linesFrom(line.number)));
  return lines ? { before: new Set(lines[0]), after: new Set(lines[1]) } : undefined;
});

effect(() => {
  if (!language.value) return;
  litStretch.value = isAboutInput.value ? explanation.value?.origin : undefined;
  return () => {
    litStretch.value = undefined;
  };
});

selection.subscribe((selected) => {
  if (selected) cursorLine.value = undefined;
});

/** The choice is a line of the text, so that all that holds the text holds it too. */
export async function choose(setting: "language" | "stage", value: string): Promise<void> {
  const { input } = work.value;
  const chosen = await compiler.ask((api) => api.withDirective(input, setting, value));
  if (chosen !== undefined && input === work.value.input) edit({ input: chosen });
}

export async function takeNirAsInput(): Promise<void> {
  await refresh();
  const { input, view, steps, runInputs } = work.value;
  const nir = compiledOf(input)?.shaders[view.shader]?.nir;
  if (!nir) return notify("There is no NIR until the source compiles.", { isError: true });
  const next = { input: nir, steps, runInputs, view: { ...view, shader: 0, against: undefined } };
  openWork({ kind: "made", source: "", work: next }, "its NIR as the input");
}
