import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { verdict } from "../run/checking";
import { askRunner, RUNNER_FAILED } from "../run/client";
import { Dialog } from "../shell/Dialog";
import { Icon } from "../shell/Icon";
import { pageAddress } from "../state/embedding";
import { answered } from "../state/results";
import { copy, download, sharedWork } from "../state/share";
import { work } from "../state/work";
import type { BugReport } from "../wasm/workbench";
import { Reduce } from "./Reduce";
import "./report.css";

const MAX_NOTE = 2000;

const copyReport = ({ markdown }: BugReport) => copy(markdown, "Report copied as Markdown.");

/** Copies a bug report as soon as the check is done, and offers ways to make it better. */
export function ReportDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const outcome = useReport();
  const report = outcome && "Ok" in outcome ? outcome.Ok : undefined;
  const { note = "", lines } = sharedWork.value;
  return (
    <Dialog title="Report a bug" onClose={onClose}>
      <label class="report-field">
        A short note
        <textarea
          value={note}
          maxLength={MAX_NOTE}
          placeholder="What goes wrong, and on which driver"
          onInput={({ currentTarget }) => {
            work.value = { ...work.value, note: currentTarget.value };
          }}
        />
      </label>
      <p class="quiet">
        {lines
          ? "The note and the selected lines travel in the link."
          : "The note travels in the link, as do any lines that you select in the result."}
      </p>
      {outcome && "Err" in outcome && (
        <p class="report-alert error" role="alert">
          There is no report, because {outcome.Err}.
        </p>
      )}
      {report?.noLink && (
        <p class="report-alert warning" role="alert">
          The link is too long for a tracker and is left out: {report.noLink}. Reduce the shader, or
          attach the reproducer file.
        </p>
      )}
      <label class="report-field">
        Markdown for GitLab and GitHub
        <textarea
          class="report-preview"
          readOnly
          wrap="off"
          value={report?.markdown ?? ""}
          placeholder={outcome ? "" : "Checking…"}
        />
      </label>
      <div class="report-actions">
        <button
          type="button"
          class="button primary"
          disabled={!report}
          onClick={() => report && copyReport(report)}
        >
          <Icon name="copy" />
          Copy report
        </button>
        <button
          type="button"
          class="button"
          disabled={!report}
          onClick={() => report && download(report.file, "reproducer.nir")}
        >
          <Icon name="download" />
          Reproducer file
        </button>
      </div>
      <Reduce />
    </Dialog>
  );
}

/** The report on the current work. It is missing while the check, whose verdict it quotes, goes on. */
function useReport(): { Ok: BugReport } | { Err: string } | undefined {
  const outcome = useSignal<{ Ok: BugReport } | { Err: string }>();
  const hasCopied = useRef(false);
  useSignalEffect(() => {
    const [shared, state] = [sharedWork.value, verdict.value?.state];
    if (state === "checking" || answered.value?.work.input !== shared.input) {
      outcome.value = undefined;
      return;
    }
    let isCurrent = true;
    const hasVerdict = state !== undefined && state !== "stopped";
    void askRunner((api) => api.report(shared, hasVerdict, pageAddress), shared.input).then(
      (reply) => {
        if (!isCurrent) return;
        outcome.value = reply ?? { Err: RUNNER_FAILED };
        if (reply && "Ok" in reply && !reply.Ok.noLink && !hasCopied.current)
          void copyReport(reply.Ok);
        hasCopied.current = true;
      },
    );
    return () => {
      isCurrent = false;
    };
  });
  return outcome.value;
}
