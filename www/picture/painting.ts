// The pictures, kept in step with the result for as long as one is on view.

import { computed, type Signal, useSignal } from "@preact/signals";
import { type Job, useJob } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED, workbench } from "../engine/workers";
import { lastGood } from "../state/results";
import { selection } from "../state/selection";
import { rises } from "../state/source";
import { work } from "../state/work";
import type { Strip, StripRequest } from "../wasm/workbench";
import { blankSheet, lay, type Sheet, SIZE } from "./sheet";

export type SheetName = "before" | "after" | "value";

/** Its `inputs` and `notes` are those of the picture after the passes. */
export interface Pictures extends Pick<Strip, "inputs" | "members" | "notes"> {
  sheets: Partial<Record<SheetName, Sheet>>;
  /** Why there is no picture at all, if so. */
  refusal?: string | undefined;
}

const COARSE_STRIDE = 4;
/** The interpreter draws so many rows together. */
const TILE = 8;
/** A strip should take about this long, so that a newer picture does not wait. */
const STRIP_MS = 15;

const runInputs = computed(() => work.value.runInputs ?? "");

interface Motif extends Pick<StripRequest, "isAfter" | "line"> {
  name: SheetName;
}

const COLOURS: Motif[] = [
  { name: "after", isAfter: true, line: undefined },
  { name: "before", isAfter: false, line: undefined },
];

export function usePictures(which: "all" | "result only"): Pictures {
  const pictures = useSignal<Pictures>({ sheets: {}, inputs: "", members: [], notes: [] });
  const selected = which === "all" && selection.value;
  const value: Motif[] = selected
    ? [{ name: "value", isAfter: selected.side === "after", line: selected.line }]
    : [];
  const motifs = [...value, ...COLOURS.slice(0, which === "all" ? 2 : 1)];
  useJob((job) => paintAll(job, motifs, pictures), [lastGood.value, runInputs.value, selected]);
  return pictures.value;
}

async function paintAll(job: Job, motifs: Motif[], pictures: Signal<Pictures>): Promise<void> {
  const asked = lastGood.value?.work;
  if (!asked) return;
  const start = await askRunner(job, "runs", asked, (runner) =>
    runner.startPictures(asked, runInputs.value),
  );
  const refusal = start ? ("Err" in start ? start.Err : undefined) : RUNNER_FAILED;
  // What is on view stays there until its successor has something to show, but no longer counts.
  const outdated = Object.entries(pictures.value.sheets).map(([name, old]) => [
    name,
    { ...old, stage: "outdated" },
  ]);
  pictures.value = { ...pictures.value, refusal, sheets: Object.fromEntries(outdated) };
  if (refusal) return;

  const easels = motifs.map((motif) => ({ motif, sheet: blankSheet(rises.value) }));
  for (const stride of [COARSE_STRIDE, 1]) {
    for (const { motif, sheet } of easels) {
      if (!sheet.failure) await paint(job, { ...motif, stride }, sheet, pictures);
    }
  }
}

async function paint(
  job: Job,
  { name, ...motif }: Motif & { stride: number },
  sheet: Sheet,
  pictures: Signal<Pictures>,
): Promise<void> {
  const { stride } = motif;
  const rows = SIZE / stride;
  let { inputs, members, notes } = pictures.value;
  const show = () => {
    pictures.value = {
      inputs,
      members,
      notes,
      sheets: { ...pictures.value.sheets, [name]: { ...sheet } },
    };
  };
  for (let firstRow = 0, height = TILE; firstRow < rows; ) {
    const [endRow, began] = [Math.min(rows, firstRow + height), performance.now()];
    const request = { ...motif, size: SIZE, firstRow, endRow };
    const reply = await job.ask(workbench, (api) => api.runs.paint(request));
    if (!reply || "Err" in reply) {
      sheet.failure = reply?.Err ?? RUNNER_FAILED;
      sheet.stage = "sharp";
      return show();
    }
    const [channels, strip] = reply.Ok;
    lay(sheet, channels, firstRow, stride);
    if (stride === 1) sheet.undefinedPixels += strip.undefinedPixels;
    if (name === "after") {
      // A uniform may be read in only a part of the picture.
      const isFirst = stride > 1 && firstRow === 0;
      if (isFirst || strip.inputs.length > inputs.length) inputs = strip.inputs;
      members = strip.members;
      if (isFirst || notes.length === 0) notes = strip.notes;
    }
    if (performance.now() - began < STRIP_MS) height *= 2;
    else if (endRow < rows) show();
    firstRow = endRow;
  }
  if (stride === 1) sheet.stage = "sharp";
  show();
}
