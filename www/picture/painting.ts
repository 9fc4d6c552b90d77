// The pictures, kept in step with the result for as long as one is on view.

import { computed, effect, signal, untracked } from "@preact/signals";
import { aboutInput, RUNNER_FAILED, runner } from "../engine/workers";
import { lastGood } from "../state/results";
import { selection } from "../state/selection";
import { rises } from "../state/source";
import { work } from "../state/work";
import type { StripRequest } from "../wasm/workbench";
import { blankSheet, lay, type Sheet, SIZE } from "./sheet";

export type SheetName = "before" | "after" | "value";

export const sheets = signal<Partial<Record<SheetName, Sheet>>>({});
/** Why there is no picture at all, if so. */
export const refusal = signal<string>();
/** What the drawing has read, as JSON, with the defaults filled in. */
export const usedInputs = signal("");
export const notes = signal<string[]>([]);

const COARSE_STRIDE = 4;
/** The interpreter draws so many rows together. */
const TILE = 8;
/** A strip should take about this long, so that a newer picture does not wait. */
const STRIP_MS = 15;

const runInputs = computed(() => work.value.runInputs ?? "");

interface Job extends Pick<StripRequest, "isAfter" | "line"> {
  name: SheetName;
}

const COLOURS: Job[] = [
  { name: "after", isAfter: true, line: undefined },
  { name: "before", isAfter: false, line: undefined },
];

/** Goes up with each set of pictures that is wanted. */
let wanted = 0;

/** Returns the function that ends it. */
export function followPictures(which: "all" | "result only"): () => void {
  const stop = effect(() => {
    lastGood.value;
    runInputs.value;
    const selected = which === "all" && selection.value;
    const value: Job[] = selected
      ? [{ name: "value", isAfter: selected.side === "after", line: selected.line }]
      : [];
    untracked(() => void paintAll([...value, ...COLOURS.slice(0, which === "all" ? 2 : 1)]));
  });
  return () => {
    stop();
    wanted += 1;
    sheets.value = {};
  };
}

async function paintAll(wantedJobs: Job[]): Promise<void> {
  const [own, asked] = [++wanted, lastGood.value?.work];
  if (!asked) return;
  const start = await runner.ask(
    (api) => own === wanted && api.startPictures(asked, runInputs.value),
    aboutInput(asked.input),
  );
  if (own !== wanted) return;
  refusal.value = start ? ("Err" in start ? start.Err : undefined) : RUNNER_FAILED;
  if (refusal.value) return;

  const jobs = wantedJobs.map((job) => ({ job, sheet: blankSheet(rises.value) }));
  // What is on view stays there until its successor has something to show, but no longer counts.
  const outdated = Object.entries(sheets.value).map(([name, old]) => [
    name,
    { ...old, stage: "outdated" },
  ]);
  sheets.value = Object.fromEntries(outdated);
  for (const stride of [COARSE_STRIDE, 1]) {
    for (const { job, sheet } of jobs) {
      if (!sheet.failure) await paint(job, sheet, stride, own);
      if (own !== wanted) return;
    }
  }
}

async function paint({ name, ...job }: Job, sheet: Sheet, stride: number, own: number) {
  const show = () => {
    sheets.value = { ...sheets.value, [name]: { ...sheet } };
  };
  const rows = SIZE / stride;
  for (let firstRow = 0, height = TILE; firstRow < rows; ) {
    const [endRow, began] = [Math.min(rows, firstRow + height), performance.now()];
    const reply = await runner.ask((api) =>
      api.paint({ ...job, size: SIZE, stride, firstRow, endRow }),
    );
    if (own !== wanted) return;
    if (!reply || "Err" in reply[0]) {
      sheet.failure = reply && "Err" in reply[0] ? reply[0].Err : RUNNER_FAILED;
      sheet.stage = "sharp";
      return show();
    }
    const strip = reply[0].Ok;
    lay(sheet, reply[1], firstRow, stride);
    if (stride === 1) sheet.undefinedPixels += strip.undefinedPixels;
    if (name === "after") remember(strip.inputs, strip.notes, stride > 1 && firstRow === 0);
    if (performance.now() - began < STRIP_MS) height *= 2;
    else if (endRow < rows) show();
    firstRow = endRow;
  }
  if (stride === 1) sheet.stage = "sharp";
  show();
}

/** A uniform may be read in only a part of the picture. */
function remember(inputs: string, more: string[], isFirst: boolean): void {
  if (isFirst || inputs.length > usedInputs.value.length) usedInputs.value = inputs;
  if (isFirst || notes.value.length === 0) notes.value = more;
}
