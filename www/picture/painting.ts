// Paints the pictures once, first coarsely and then sharply, or again and again while they play.

import type { Signal } from "@preact/signals";
import type { Job } from "../engine/jobs";
import { rises } from "../state/source";
import type { Strip, StripRequest } from "../wasm/workbench";
import type { Crew } from "./crew";
import { blankSheet, lay, type Sheet, SIZE } from "./sheet";

export type SheetName = "before" | "after" | "value";

/** Its `inputs` and `notes` are those of the picture after the passes. */
export interface Pictures extends Pick<Strip, "inputs" | "members" | "notes"> {
  sheets: Partial<Record<SheetName, Sheet>>;
  /** Whether no pass is on, and there is no second dump. */
  hasOneSide?: boolean;
  /** Why there is no picture at all, if so. */
  refusal?: string | undefined;
  /** From 0 to 1, while the painting takes long enough to be worth showing. */
  progress?: number | undefined;
  /** How long the last sharp picture took one core. */
  millis?: number | undefined;
  /** The uniform that counts seconds, and what it showed in the last frame that was played. */
  clock?: string | undefined;
  seconds?: number | undefined;
}

export interface Subject extends Pick<StripRequest, "isAfter" | "line"> {
  name: SheetName;
}

const COARSE_STRIDE = 4;
/** A picture that is done sooner shows no progress. */
const PATIENCE_MS = 400;
/** An unfinished picture is put on view no more often than this. */
const GLIMPSE_MS = 50;
/** A frame that takes longer is followed by a coarser one. */
const FRAME_MS = 80;

function show(
  pictures: Signal<Pictures>,
  { name }: Subject,
  sheet: Sheet,
  more: Partial<Pictures>,
): void {
  const sheets = { ...pictures.value.sheets, [name]: { ...sheet } };
  pictures.value = { ...pictures.value, ...more, sheets };
}

export async function paintOnce(
  job: Job,
  crew: Crew,
  subjects: Subject[],
  pictures: Signal<Pictures>,
): Promise<void> {
  const easels = subjects.map((subject) => ({ subject, sheet: blankSheet(rises.value) }));
  const allPixels = easels.length * (SIZE ** 2 + (SIZE / COARSE_STRIDE) ** 2);
  let [pixels, isSlow, shownAt] = [0, false, performance.now()];
  const progress = () => (isSlow ? pixels / allPixels : undefined);
  // Even the first strip may take long, and Stop must be there by then.
  const timer = setTimeout(() => {
    isSlow = true;
    pictures.value = { ...pictures.value, progress: progress() };
  }, PATIENCE_MS);
  job.signal.addEventListener("abort", () => clearTimeout(timer));

  for (const stride of [COARSE_STRIDE, 1]) {
    for (const { subject, sheet } of easels.filter(({ sheet }) => !sheet.failure)) {
      const { isAfter, line, name } = subject;
      let [{ inputs, members, notes }, isFirst, spent] = [pictures.value, stride > 1, 0];
      const motif = { isAfter, line, size: SIZE, stride, seconds: undefined };
      const failure = await crew.paint(motif, (channels, strip, firstRow, millis) => {
        lay(sheet, channels, firstRow, stride);
        if (stride === 1) sheet.undefinedPixels += strip.undefinedPixels;
        if (name === "after") {
          // A uniform may be read in only a part of the picture.
          if (isFirst || strip.inputs.length > inputs.length) inputs = strip.inputs;
          if (isFirst || notes.length === 0) notes = strip.notes;
          members = strip.members;
        }
        [isFirst, pixels, spent] = [false, pixels + channels.length / 4, spent + millis];
        if (performance.now() - shownAt < GLIMPSE_MS) return;
        shownAt = performance.now();
        show(pictures, subject, sheet, { inputs, members, notes, progress: progress() });
      });
      if (failure) sheet.failure = failure;
      if (failure || stride === 1) sheet.stage = "sharp";
      const isTimed = sheet.stage === "sharp" && name === "after";
      const millis = isTimed ? (failure ? undefined : spent) : pictures.value.millis;
      show(pictures, subject, sheet, { inputs, members, notes, millis, progress: progress() });
    }
  }
  clearTimeout(timer);
  pictures.value = { ...pictures.value, progress: undefined };
}

/** Time passes as on a clock, however few frames there are. It ends only if a frame cannot be painted. */
export async function play(
  job: Job,
  crew: Crew,
  subjects: Subject[],
  pictures: Signal<Pictures>,
  from: number,
): Promise<void> {
  const began = performance.now();
  let millis = subjects.length * (pictures.value.millis ?? 0);
  for (;;) {
    const stride = [1, 2].find((stride) => millis / stride ** 2 < FRAME_MS) ?? COARSE_STRIDE;
    const frameBegan = performance.now();
    const seconds = Math.round(100 * from + (frameBegan - began) / 10) / 100;
    for (const subject of subjects) {
      const [{ isAfter, line }, sheet] = [subject, blankSheet(rises.value)];
      const motif = { isAfter, line, size: SIZE, stride, seconds };
      const failure = await crew.paint(motif, (channels, _, firstRow) =>
        lay(sheet, channels, firstRow, stride),
      );
      if (failure) Object.assign(sheet, { failure, stage: "sharp" });
      show(pictures, subject, sheet, { seconds });
      if (failure) return;
    }
    // One slow frame should not blur the next.
    millis += ((performance.now() - frameBegan) * stride ** 2 - millis) / 4;
    await job.wait(new Promise(requestAnimationFrame));
  }
}
