import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { currentPiece } from "../state/history";
import { openEarlier } from "../state/open";
import { type Piece, type Summary, summarize } from "../state/piece";
import { discard, list, load, save, unsaved } from "../state/shelf";
import { IconButton, Menu, MenuItem } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { type Notice, notice, notify } from "../ui/notices";
import { download } from "../ui/transfer";
import { counted } from "../ui/words";

const HEADINGS = { made: "Your earlier work", opened: "Links and files that you opened" };
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Of pieces that are the same, only the latest is listed, and none if it is on view. */
async function readList(): Promise<Summary[]> {
  const keyOf = ({ digest, firstLine }: Summary) => `${digest} ${firstLine}`;
  const all = await list();
  const seen = new Set([keyOf(summarize(currentPiece()))]);
  const isFirst = (summary: Summary) => !seen.has(keyOf(summary)) && seen.add(keyOf(summary));
  return Object.keys(HEADINGS)
    .flatMap((wanted) => all.filter(({ kind }) => kind === wanted))
    .filter(isFirst);
}

/** The pieces that the last notice of a removal offers to bring back. */
let removal: { pieces: Piece[]; notice: Notice | undefined } | undefined;

/** Removals that follow each other share one Undo. */
async function remove(summary: Summary, update: () => Promise<void>): Promise<void> {
  const piece = await load(summary.id);
  await discard(summary);
  const before = removal && removal.notice === notice.value ? removal.pieces : [];
  const pieces = piece ? [...before, piece] : before;
  const action = { label: "Undo", run: () => void Promise.all(pieces.map(save)).then(update) };
  notify(`Removed ${counted(pieces.length, "piece")} of work from this browser.`, { action });
  removal = { pieces, notice: notice.value };
  await update();
  focusSoon(() => document.querySelector<HTMLElement>("[popovertarget=earlier]"));
}

export function EarlierWork(): JSX.Element {
  const summaries = useSignal<Summary[]>();
  const update = async () => {
    summaries.value = await readList();
  };
  const all = summaries.value;
  return (
    <Menu id="earlier" label="Your earlier work" icon="clock" isIconOnly onOpen={update}>
      {all?.length === 0 && (
        <p class="quiet">Nothing yet. What you paste or change is listed here once you move on.</p>
      )}
      {all?.map((summary, index) => (
        <>
          {summary.kind !== "copy" && summary.kind !== all[index - 1]?.kind && (
            <h2>{HEADINGS[summary.kind]}</h2>
          )}
          <Entry key={summary.id} {...summary} onRemove={() => remove(summary, update)} />
        </>
      ))}
    </Menu>
  );
}

function Entry(summary: Summary & { onRemove: () => void }): JSX.Element {
  const { id, title, firstLine, facts, time } = summary;
  const detail = (
    <>
      {firstLine !== title && <code>{firstLine}</code>}
      {TIME.format(time)} · {facts}
    </>
  );
  return (
    <div class="earlier-entry">
      <MenuItem title={title} detail={detail} onClick={() => openEarlier(id)} />
      <IconButton icon="trash" label="Remove from the list" onClick={summary.onRemove} />
    </div>
  );
}

/** Stays on view whichever panel is. */
export function StorageWarning(): JSX.Element | null {
  const piece = unsaved.value;
  if (!piece) return null;
  const isOnView = piece.id === currentPiece().id;
  return (
    <p class="banner warning" role="alert">
      The browser’s storage is full or switched off, so{" "}
      {isOnView ? "this work" : "some of your earlier work"} ends with the tab.
      <button
        type="button"
        class="link"
        onClick={() => download(piece.log?.file ?? piece.work.input, "input.nir")}
      >
        Download it
      </button>
    </p>
  );
}
