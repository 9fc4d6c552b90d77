import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useJob } from "../engine/jobs";
import { workbench } from "../engine/workers";
import { FileButton } from "../ui/Buttons";
import { Dialog } from "../ui/Dialog";
import { fileName } from "../ui/fileName";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { download } from "../ui/transfer";
import { sentence } from "../ui/words";
import type { MarkSheet, MarksReply, Row } from "../wasm/workbench";
import { draft, titleOf } from "./drafts";
import { openHandIns } from "./files";
import { addHandIns, deliveries, rowOf } from "./marks";

const LOOKS: Record<string, string> = { right: "added", wrong: "removed", undecided: "changed" };
/** The name and two counts come before the marks. */
const FIRST_MARK = 3;
const STOPPED = { Err: "the grader stopped, or could not be loaded" };

/** The marks of a class. They are those that `nirlab grade` gives. */
export function MarksDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const [{ markdown }, all] = [draft.value, deliveries.value];
  const marked = useSignal<{ rows: Row[]; reply?: MarksReply }>({ rows: [] });
  useJob(
    async (job) => {
      const rows: Row[] = [];
      for (const delivery of [undefined, ...all]) {
        if (delivery) rows.push(await rowOf(job, markdown, delivery));
        const reply = (await job.ask(workbench, (api) => api.markSheet(markdown, rows))) ?? STOPPED;
        marked.value = { rows: [...rows], reply };
        if ("Err" in reply) return;
      }
    },
    [markdown, all],
  );
  useEffect(() => {
    const paste = ({ clipboardData }: ClipboardEvent) =>
      void addHandIns("pasted", clipboardData?.getData("text/plain") ?? "");
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);

  const { rows, reply } = marked.value;
  const sheet = reply && "Ok" in reply ? reply.Ok : undefined;
  const isWhole = !!sheet && all.length > 0 && rows.length === all.length;
  const save = () => download(sheet?.csv ?? "", fileName(titleOf(markdown), "csv"), "text/csv");
  return (
    <Dialog title={`Marks for “${titleOf(markdown)}”`} onClose={onClose}>
      <p class="quiet">
        Drop the students’ files here, or paste their links. They are graded in this browser, by the
        draft on view, and are not stored.
      </p>
      {reply && "Err" in reply && (
        <p class="banner error" role="alert">
          <Message text={sentence(`nothing can be graded: ${reply.Err}`)} />
        </p>
      )}
      {sheet && rows.length > 0 && <Marks sheet={sheet} rows={rows} />}
      <div class="control-row marks">
        <FileButton icon="open" onPick={openHandIns} multiple>
          Add hand-ins
        </FileButton>
        {all.length > 0 && (
          <button
            type="button"
            class="button"
            onClick={() => {
              deliveries.value = [];
            }}
          >
            Clear
          </button>
        )}
        <span class="spacer quiet" role="status">
          {sheet && rows.length < all.length && `Grading ${rows.length + 1} of ${all.length}…`}
        </span>
        <button type="button" class="button primary" disabled={!isWhole} onClick={save}>
          <Icon name="download" />
          Save CSV
        </button>
      </div>
    </Dialog>
  );
}

function Marks({ sheet, rows }: { sheet: MarkSheet; rows: Row[] }): JSX.Element {
  const [headings = [], ...lines] = sheet.table;
  const reasons = rows.flatMap(({ marks = [] }, row) =>
    marks.flatMap((mark, task) =>
      "reason" in mark ? [[lines[row]?.[0], headings[FIRST_MARK + task], mark.reason]] : [],
    ),
  );
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="mark-table" aria-label="Marks" tabIndex={0}>
        <table>
          <tr>
            {headings.map((heading, column) => (
              <th title={sheet.legend[column - FIRST_MARK]}>{heading}</th>
            ))}
          </tr>
          {lines.map((cells, row) => (
            <tr>
              {cells.map((cell, column) => {
                const mark = rows[row]?.marks?.[column - FIRST_MARK];
                return <td>{mark ? <b class={LOOKS[mark.mark]}>{cell}</b> : cell}</td>;
              })}
            </tr>
          ))}
        </table>
      </section>
      <ul class="quiet">
        {sheet.legend.map((task) => (
          <li>{task}</li>
        ))}
      </ul>
      {reasons.length > 0 && (
        <details class="reasons">
          <summary>Why answers are wrong or undecided</summary>
          {reasons.map(([name, step, reason = ""]) => (
            <p>
              <b>
                <bdi>{name}</bdi>, {step}.
              </b>{" "}
              <Message text={reason} />
            </p>
          ))}
        </details>
      )}
    </>
  );
}
