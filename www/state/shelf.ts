// Where pieces of work are stored, listed and removed.

import { computed, signal } from "@preact/signals";
import { type Database, isFull, type StoredPiece, withDatabase } from "./database";
import { isGuest } from "./embedding";
import type { Log } from "./log";
import { isTwin, type Piece, type Summary, summarize } from "./piece";
import { askToPersist, forget, recall, remember } from "./storage";

/** How many pieces are kept of those that can be opened again. What someone made is never dropped. */
const KEPT_UNCHANGED = 8;

/** This visit's pieces. They are at hand for Back even when the database has failed. */
const recent = new Map<string, Piece>();
/** Those that the database does not have yet, and those that it has refused. */
const waiting = new Set<Piece>();
const refused = signal<Piece[]>([]);
/** The ids that this visit has removed. Other tabs and visits find a mark in `localStorage`. */
const removed = new Set<string>();

/** What someone has made, and would lose by closing the tab. */
export const unsaved = computed(() => refused.value.findLast(({ kind }) => kind === "made"));

export const isRecent = (id: string): boolean => recent.has(id);
export const beingSaved = (): Piece[] => [...waiting];
export const isRemoved = (id: string): boolean =>
  removed.has(id) || !!recall("localStorage", `removed.${id}`);

/** Tells whether it was stored. */
export async function save(piece: Piece): Promise<boolean> {
  if (piece.kind === "made") askToPersist();
  recent.set(piece.id, piece);
  removed.delete(piece.id);
  forget("localStorage", `removed.${piece.id}`);
  waiting.add(piece);
  const isStored = await store(piece).then(
    () => true,
    () => false,
  );
  waiting.delete(piece);
  if (recent.get(piece.id) !== piece) return isStored;
  const others = refused.value.filter(({ id }) => id !== piece.id);
  const worksAgain = isStored && others.length < refused.value.length;
  refused.value = isStored || isGuest ? others : [...others, piece];
  if (worksAgain && unsaved.value) void save(recent.get(unsaved.value.id) ?? unsaved.value);
  return isStored;
}

/** Only when the storage is full, and only for what someone made, do listed pieces give way. */
async function store(piece: Piece): Promise<void> {
  try {
    await withDatabase(async (database) => {
      // A second try must not write over a later state, or bring back what has been removed.
      if (recent.get(piece.id) === piece) await write(database, piece);
    });
  } catch (error) {
    if (!isFull(error)) throw error;
    const fewest = piece.kind === "made" ? 0 : KEPT_UNCHANGED;
    for (let kept = KEPT_UNCHANGED; kept >= fewest; kept--) {
      if (await tidy(kept)) return store(piece);
    }
    throw error;
  }
}

/** It reads nothing first and commits at once, so it also gets through while the tab closes. */
async function write(database: Database, piece: Piece): Promise<void> {
  const { log } = piece;
  const writing = database.transaction(["summaries", "pieces"], "readwrite");
  const done = Promise.all([
    writing.done,
    writing.objectStore("summaries").put(summarize(piece)),
    writing.objectStore("pieces").put({ ...piece, log: log && { id: log.id, choice: log.choice } }),
  ]);
  writing.commit();
  await Promise.all([done, log && writeLog(database, log)]);
}

async function writeLog(database: Database, { id, file }: Log): Promise<void> {
  const { store, done } = database.transaction("logs", "readwrite");
  const copy = async () => (await store.count(id)) || store.put(file, id);
  await Promise.all([done, copy()]);
}

/**
 * Drops all but the latest of what can be opened again, and tells whether there was any such piece.
 * A save has to wait for this, and a tab that closes cannot wait. So it is done as a visit starts, and
 * later only to make room.
 */
export async function tidy(kept = KEPT_UNCHANGED): Promise<boolean> {
  const hasSurplus = surplus(await storedSummaries(), kept).length > 0;
  // Their tab may change them meanwhile, so the removal looks at them again.
  if (hasSurplus) await remove((all) => surplus(all, kept));
  return hasSurplus;
}

function surplus(summaries: Summary[], kept: number): Summary[] {
  const oldest = (wanted: Summary["kind"]) =>
    latestFirst(summaries.filter(({ kind }) => kind === wanted)).slice(kept);
  return [...oldest("opened"), ...oldest("copy")];
}

/** Removes the pieces that are picked, and the logs that no other piece needs. */
function remove(pick: (all: Summary[]) => Summary[]): Promise<void> {
  return withDatabase(async (database) => {
    const removing = database.transaction(["summaries", "pieces", "logs"], "readwrite");
    const all = await removing.objectStore("summaries").getAll();
    const picked = pick(all);
    const left = all.filter((summary) => !picked.includes(summary));
    for (const { id, logId } of picked) {
      void removing.objectStore("summaries").delete(id);
      void removing.objectStore("pieces").delete(id);
      const isLogNeeded = left.some((other) => other.logId === logId);
      if (logId && !isLogNeeded) void removing.objectStore("logs").delete(logId);
    }
    await removing.done;
  });
}

/** Removes a piece, and those that are the same but for their view. */
export async function discard(unwanted: Summary): Promise<void> {
  const all = [...(await storedSummaries()), ...[...recent.values()].map(summarize)];
  const ids = all.filter((other) => isTwin(other, unwanted)).map(({ id }) => id);
  for (const id of ids) {
    recent.delete(id);
    removed.add(id);
    remember("localStorage", `removed.${id}`, true);
  }
  refused.value = refused.value.filter(({ id }) => !ids.includes(id));
  await remove((stored) => stored.filter((other) => isTwin(other, unwanted))).catch(() => {});
}

/** A log whose file is not in the database comes back as an empty one. */
export async function load(id: string): Promise<Piece | undefined> {
  const read = async (database: Database) => {
    const piece = (await database.get("pieces", id)) as StoredPiece | undefined;
    const file = piece?.log && (await database.get("logs", piece.log.id));
    const log = piece?.log && { ...piece.log, name: piece.source, file: file ?? new Blob() };
    return piece && { ...piece, log };
  };
  const atHand = isRemoved(id) ? undefined : recent.get(id);
  return atHand ?? withDatabase(read).catch(() => undefined);
}

/** All pieces that are kept, the latest first. */
export async function list(): Promise<Summary[]> {
  const stored = await storedSummaries();
  const others = stored.filter(({ id }) => refused.value.every((piece) => piece.id !== id));
  const all = [...others, ...refused.value.map(summarize)];
  const dropped = surplus(all, KEPT_UNCHANGED);
  return latestFirst(all.filter((summary) => !dropped.includes(summary)));
}

const storedSummaries = () =>
  withDatabase((database) => database.getAll("summaries")).catch((): Summary[] => []);

const latestFirst = (summaries: Summary[]) => summaries.sort((a, b) => b.time - a.time);
