import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Outgoing } from "../code/Outgoing";
import type { DialogProps } from "../state/dialogs";
import { sharedWork } from "../state/selection";
import { edit } from "../state/work";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Segments } from "../ui/Segments";
import { download } from "../ui/transfer";
import { MesaTest } from "./MesaTest";
import { Reduce } from "./Reduce";
import { useReport } from "./writing";
import "./report.css";

const MAX_NOTE = 2000;

const FORMS = { markdown: "Report for a tracker", test: "Test for Mesa" };

/** Copies a bug report as soon as the check is done, and offers ways to make it better. */
export function ReportDialog({ onClose, clipboard, reduces }: DialogProps): JSX.Element {
  const form = useSignal<keyof typeof FORMS>("markdown");
  const report = useReport(clipboard);
  return (
    <Dialog title="Report a bug" onClose={onClose}>
      <div class="report-forms">
        <Segments state={form} labels={FORMS} />
      </div>
      {form.value === "markdown" ? <Markdown {...report} /> : <MesaTest />}
      <Reduce startsAtOnce={!!reduces} />
    </Dialog>
  );
}

function Markdown({
  written,
  isCopyOutdated,
  copyReport,
}: ReturnType<typeof useReport>): JSX.Element {
  const report = written && "Ok" in written ? written.Ok : undefined;
  const { note = "", lines } = sharedWork.value;
  return (
    <>
      <label class="report-field">
        A short note
        <textarea
          value={note}
          maxLength={MAX_NOTE}
          placeholder="What goes wrong, and on which driver"
          onInput={({ currentTarget }) => {
            edit({ note: currentTarget.value });
          }}
        />
      </label>
      <p class="quiet">
        {lines
          ? "The note and the selected lines travel in the link."
          : "The note travels in the link, as do any lines that you select in the result."}
      </p>
      {written && "Err" in written && (
        <p class="report-alert error" role="alert">
          There is no report, because {written.Err}.
        </p>
      )}
      {report?.noLink && (
        <p class="report-alert warning" role="alert">
          The link is too long for a tracker and is left out: {report.noLink}. Reduce the shader, or
          attach the reproducer file.
        </p>
      )}
      {report?.isLinkLocal && (
        <p class="report-alert note">
          This nirlab runs on your machine, so others cannot open its link. The report says so, and
          carries the reproducer.
        </p>
      )}
      <label class="report-field">
        Markdown for GitLab and GitHub
        <textarea
          class="report-preview"
          readOnly
          wrap="off"
          value={report?.markdown ?? ""}
          placeholder={written ? "" : "Checking…"}
        />
      </label>
      {report && (
        <details>
          <summary>What the link and the file hold</summary>
          <Outgoing shared={report.shared} />
        </details>
      )}
      {isCopyOutdated && (
        <p class="report-alert warning">The report has changed since it was copied.</p>
      )}
      <div class="report-actions">
        <button type="button" class="button primary" disabled={!report} onClick={copyReport}>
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
    </>
  );
}
