// The piece of work on view. It is saved as it changes, and has its own entry in the tab's history.
//
// A piece has one writer, the tab that gave it its id, and any other tab copies it at its first change. So a
// save reads nothing and locks nothing, and gets through while the tab closes. No save writes over rules or
// a note: if over half of such a text is gone, the work moves on to a new piece, so no control has to guard
// them.

import { batch, computed, effect } from "@preact/signals";
import { notice, notify } from "../ui/notices";
import { onDisconnected } from "./database";
import { isCourse, isGuest } from "./embedding";
import { log, showLog } from "./log";
import { newId, type Piece } from "./piece";
import { releasedPiece } from "./released";
import { type Arrival, setWork } from "./results";
import { selection, sharedWork } from "./selection";
import { beingSaved, isRecent, isRemoved, load, save, unsaved } from "./shelf";
import { forget, recall, remember } from "./storage";
import { DEFAULT_VIEW, kind, work } from "./work";
import { lostWritings, writingsOf } from "./writing";

/** A piece that is about to come on view. */
export type Draft = Omit<Piece, "id" | "time">;

interface Entry {
  id: string;
  /** A short piece is also here, since the shelf may have refused or dropped it. */
  piece?: Piece | undefined;
}

/** Browsers ignore a page that changes its history at every key. */
const ENTRY_DELAY_MS = 300;
const KEPT_SWAPS = 50;
const SHORT_INPUT = 256 << 10;
/** A long text is saved after a pause, since copying it competes with the result. */
const SAVE_DELAY_MS_PER_BYTE = 0.0002;

/** A reloaded tab goes on writing to its piece. A duplicated one finds no such mark, and copies it. */
const leftId = recall<string>("sessionStorage", "left");
forget("sessionStorage", "left");

/** The piece on view, as it was last saved. Until it changes, a copy has the id of its original. */
let current: Piece = { id: newId(), kind: "copy", source: "", time: 0, work: work.value };
let isCopy = false;
let timer = 0;
/** The rules and the note of the piece before this one, which still has them. */
let inherited: string[] = [];

/** Each piece whose text gave way to another, with that text, the latest first. */
let swaps: { left: Piece; input: string }[] = [];

const isShort = ({ work, log }: Draft) => !log && work.input.length <= SHORT_INPUT;
const addressWithoutLink = () => location.pathname + location.search;

const onView = computed(() => ({ work: sharedWork.value, log: log.value }));
/** What was on view when it was last saved, and when the address bar got its link. */
let [saved, linked]: unknown[] = [];

export const currentPiece = (): Piece => ({ ...current, ...onView.value, kind: kind.value });

function show(piece: Piece, how: Arrival): void {
  const left = currentPiece();
  current = piece;
  // An Undo that is on offer was about the last piece.
  if (notice.value?.action) notice.value = undefined;
  batch(() => {
    kind.value = isCopy ? "copy" : piece.kind;
    selection.value = undefined;
    setWork(piece.work, how);
    void showLog(piece.log);
  });
  const { input } = work.value;
  if (input !== left.work.input) swaps = [{ left, input }, ...swaps].slice(0, KEPT_SWAPS);
}

/**
 * The piece that the editor's undo or redo has come back to, if it has left the one on view. Typing
 * can join a swap in one step of undo, which `isReplaced` then gives away.
 */
export function pieceUndoneTo(text: string, isReplaced: boolean): Piece | undefined {
  return swaps.find(
    ({ left, input }) => left.work.input === text && (isReplaced || input === work.value.input),
  )?.left;
}

/** Puts new work on view, in the history entry that the tab is at. */
export function begin(draft: Draft, how: Arrival): void {
  saveNow();
  isCopy = false;
  inherited = writingsOf(current.work);
  show({ ...draft, id: newId(), time: Date.now() }, how);
}

/** Puts stored work on view, in the history entry that the tab is at. */
export function resume(piece: Piece): void {
  saveNow();
  isCopy = !isRecent(piece.id) && piece.id !== leftId;
  inherited = [];
  show(piece, "restored");
  saved = onView.value;
}

/** Takes up the history entry that the tab is at, and tells whether that had any work. */
export async function resumeEntry(): Promise<boolean> {
  const entry: Entry | null = history.state;
  if (!entry?.id) return false;
  clearTimeout(timer);
  saveNow();
  const stored = await load(entry.id);
  // The tab has moved on meanwhile.
  if (history.state?.id !== entry.id) return true;
  if (!stored && isRemoved(entry.id)) {
    const blank = { input: "", steps: [], view: DEFAULT_VIEW };
    begin({ kind: "copy", source: "", work: blank }, "restored");
    notify("The work that was here has been removed.");
    return true;
  }
  const isBehind = (stored?.time ?? 0) < (entry.piece?.time ?? 0);
  const piece = isBehind ? entry.piece : (stored ?? releasedPiece(entry));
  if (!piece) return false;
  // A reload can cut off the last save, which this tab then makes up for.
  const isCutOff = isBehind && piece.id === leftId;
  if (isCutOff) void save(piece);
  if (piece === stored || isCutOff) resume(piece);
  else begin(piece, "restored");
  linked = onView.value;
  return true;
}

/** Leaves the work in its history entry, and moves on to a new one. */
export function pushEntry(): void {
  // Back belongs to the page around an embed, and leads out of a lesson.
  if (isGuest || isCourse) return;
  saveNow();
  writeEntry();
  history.pushState(null, "", addressWithoutLink());
}

/** Puts a link to the work in the address bar, until the work changes. */
export function showLink(link: string): void {
  linked = onView.value;
  writeEntry(link);
}

/** Saves after each change, and when the page is left. A link that is unread stays in the address bar. */
export function keepSaving(isLinkUnread: boolean): void {
  const untouched = isLinkUnread && onView.value;
  const flush = () => {
    if (onView.value === untouched) return;
    saveNow();
    writeEntry();
  };
  effect(() => {
    const { length } = onView.value.work.input;
    clearTimeout(timer);
    if (onView.value === untouched) return;
    timer = window.setTimeout(flush, ENTRY_DELAY_MS + length * SAVE_DELAY_MS_PER_BYTE);
    queueMicrotask(() => {
      if (length <= SHORT_INPUT) saveNow();
      if (history.state?.id !== current.id) writeEntry();
    });
  });
  // What the database had may have gone with the connection.
  onDisconnected(() => current.kind === "made" && !isCopy && void save(current));
  // A phone may end a hidden tab without any further event.
  document.addEventListener("visibilitychange", () => document.hidden && flush());
  addEventListener("pagehide", () => isCopy || remember("sessionStorage", "left", current.id));
  addEventListener("pageshow", () => forget("sessionStorage", "left"));
  addEventListener("beforeunload", (event) => {
    flush();
    const isSlow = (piece: Piece) => piece.kind === "made" && !isShort(piece);
    if (unsaved.value || beingSaved().some(isSlow)) event.preventDefault();
  });
}

function saveNow(): void {
  if (isCourse || saved === onView.value || current.time === 0) return;
  saved = onView.value;
  const id = isCopy || wouldLoseWriting() ? newId() : current.id;
  current = { ...currentPiece(), id, time: Date.now() };
  isCopy = false;
  void save(current);
}

/** Whatever takes away rules or a note, the piece stays as it was, and the work goes on in a new one. */
function wouldLoseWriting(): boolean {
  const lost = lostWritings(current.work, work.value);
  return current.kind === "made" && lost.some((text) => !inherited.includes(text));
}

function writeEntry(link = location.href): void {
  // An embed keeps its link in the address, so that loading it again starts afresh.
  if (isGuest || isCourse) return;
  const entry: Entry = { id: current.id, piece: isShort(current) ? current : undefined };
  history.replaceState(entry, "", onView.value === linked ? link : addressWithoutLink());
}
