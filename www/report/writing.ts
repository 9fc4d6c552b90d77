// The report on the current work, kept up to date while its dialog is open. So is the clipboard.

import { computed, effect, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { type Job, Slot, startJob } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED } from "../engine/workers";
import { verdict } from "../state/checking";
import { pageAddress } from "../state/embedding";
import { answered } from "../state/results";
import { sharedWork } from "../state/selection";
import { type Reservation, reserveClipboard } from "../ui/transfer";
import type { ReportReply } from "../wasm/workbench";

const COPIED = "Report copied as Markdown.";

/** Its last job outlives the dialog, so that the clipboard gets the whole note. */
const writing = new Slot();

const isReady = computed(
  () =>
    verdict.value?.state !== "checking" && answered.value?.work.input === sharedWork.value.input,
);

async function writeReport(job: Job): Promise<ReportReply> {
  const shared = sharedWork.value;
  const hasVerdict = verdict.value !== undefined && verdict.value.state !== "stopped";
  const reply = await askRunner(job, "checks", shared, (runner) =>
    runner.report(shared, hasVerdict, pageAddress),
  );
  return reply ?? { Err: RUNNER_FAILED };
}

/** `written` is missing while the check, whose verdict the report quotes, goes on. */
export function useReport(clipboard: Reservation | undefined) {
  const written = useSignal<ReportReply>();
  /** What this dialog last put on the clipboard. */
  const copied = useRef<string | undefined>(undefined);
  const isCopyOutdated = useSignal(false);

  const update = async (job: Job) => {
    written.value = isReady.value ? await writeReport(job) : undefined;
    if (!written.value || "Err" in written.value) return;
    const [{ markdown, noLink }, last] = [written.value.Ok, copied.current];
    // A report without its link is copied only on request. One that has been copied follows the note.
    if (markdown === last || (last === undefined && noLink)) return;
    copied.current = markdown;
    if (last === undefined) return clipboard?.(markdown, COPIED);
    // No click asks for this, so Safari may deny it. A notice at each key would take the focus.
    const write = async () => navigator.clipboard.writeText(markdown);
    const [{ status }] = await Promise.allSettled([write()]);
    isCopyOutdated.value = status === "rejected";
  };
  useEffect(
    () =>
      effect(() => {
        sharedWork.value;
        isReady.value;
        writing.start(update);
      }),
    [],
  );

  const copyReport = () => {
    const fill = reserveClipboard();
    startJob(async (job) => {
      const reply = await writeReport(job);
      copied.current = "Ok" in reply ? reply.Ok.markdown : undefined;
      isCopyOutdated.value = false;
      await fill(copied.current, COPIED);
    });
  };
  return { written: written.value, isCopyOutdated: isCopyOutdated.value, copyReport };
}
