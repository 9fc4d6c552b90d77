// Where pieces of work are stored: in IndexedDB, which has room for logs and does not block the page.

import { computed, signal } from "@preact/signals";
import { type DBSchema, openDB } from "idb";
import { isGuest } from "./embedding";
import type { Log } from "./log";
import { type Piece, type Summary, summarize } from "./piece";

interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  pieces: { key: string; value: Omit<Piece, "log"> & { log: Omit<Log, "file"> | undefined } };
  /** Apart from the pieces, so that a click on the timeline does not write the log again. */
  logs: { key: string; value: Blob };
}

/** How many pieces are kept of those that can be opened again. What someone made is never dropped. */
const KEPT_UNCHANGED = 8;

async function connect() {
  if (isGuest) throw new Error("an embed leaves the visitor's work alone");
  return openDB<Schema>("nirlab", 1, {
    upgrade(database) {
      database.createObjectStore("summaries", { keyPath: "id" });
      database.createObjectStore("pieces", { keyPath: "id" });
      database.createObjectStore("logs");
    },
  });
}

const connection = connect();
// The last visit may have ended before it could tidy. Each other use deals with a failure itself.
tidy(KEPT_UNCHANGED).catch(() => {});

/** This visit's pieces. They are at hand for Back even when the database has failed. */
const recent = new Map<string, Piece>();
/** Those that the database does not have yet, and those that it has refused. */
const waiting = new Set<Piece>();
const refused = signal<Piece[]>([]);

/** What someone has made, and would lose by closing the tab. */
export const unsaved = computed(() => refused.value.findLast(({ kind }) => kind === "made"));

export const isRecent = (id: string): boolean => recent.has(id);
export const beingSaved = (): Piece[] => [...waiting];

/** Tells whether it was stored. */
export async function save(piece: Piece): Promise<boolean> {
  const isNew = !recent.has(piece.id);
  recent.set(piece.id, piece);
  waiting.add(piece);
  const store = () => write(piece).then(() => true);
  const isStored = await store()
    .catch(() => tidy(0).then(() => recent.get(piece.id) === piece && store()))
    .catch(() => false);
  waiting.delete(piece);
  if (recent.get(piece.id) === piece) {
    const others = refused.value.filter(({ id }) => id !== piece.id);
    refused.value = isStored || isGuest ? others : [...others, piece];
  }
  if (isNew) tidy(KEPT_UNCHANGED).catch(() => {});
  return isStored;
}

/** It reads nothing first and commits at once, so it also gets through while the tab closes. */
async function write(piece: Piece): Promise<void> {
  const database = await connection;
  const { log } = piece;
  const writing = database.transaction(["summaries", "pieces"], "readwrite");
  const done = Promise.all([
    writing.done,
    writing.objectStore("summaries").put(summarize(piece)),
    writing.objectStore("pieces").put({ ...piece, log: log && { id: log.id, choice: log.choice } }),
  ]);
  writing.commit();
  await done;
  if (!log) return;
  const { store, done: isCopied } = database.transaction("logs", "readwrite");
  const copy = async () => (await store.count(log.id)) || store.put(log.file, log.id);
  await Promise.all([isCopied, copy()]);
}

/** Drops all but the latest of what can be opened again, and the logs that nothing needs. */
async function tidy(kept: number): Promise<void> {
  const summaries = latestFirst(await (await connection).getAll("summaries"));
  const surplus = (wanted: Summary["kind"]) =>
    summaries.filter(({ kind }) => kind === wanted).slice(kept);
  const dropped = [...surplus("opened"), ...surplus("copy")];
  if (dropped.length === 0) return;
  // Its tab may have edited one of them since the list was read.
  await remove((summary) => summary.kind !== "made" && dropped.some(({ id }) => id === summary.id));
}

async function remove(isUnwanted: (summary: Summary) => boolean): Promise<void> {
  const removing = (await connection).transaction(["summaries", "pieces", "logs"], "readwrite");
  const all = await removing.objectStore("summaries").getAll();
  for (const { id, logId } of all.filter(isUnwanted)) {
    void removing.objectStore("summaries").delete(id);
    void removing.objectStore("pieces").delete(id);
    const isLogNeeded = all.some((other) => other.logId === logId && !isUnwanted(other));
    if (logId && !isLogNeeded) void removing.objectStore("logs").delete(logId);
  }
  await removing.done;
}

/** Removes a piece, and those that are the same but for their view. */
export async function discard({ digest, firstLine }: Summary): Promise<void> {
  const isSame = (other: Summary) => other.digest === digest && other.firstLine === firstLine;
  refused.value = refused.value.filter((piece) => !isSame(summarize(piece)));
  await remove(isSame).catch(() => {});
}

/** A log whose file is not in the database comes back as an empty one. */
export async function load(id: string): Promise<Piece | undefined> {
  const read = async () => {
    const database = await connection;
    const piece = await database.get("pieces", id);
    const file = piece?.log && (await database.get("logs", piece.log.id));
    return piece && { ...piece, log: piece.log && { ...piece.log, file: file ?? new Blob() } };
  };
  return recent.get(id) ?? read().catch(() => undefined);
}

/** All pieces, the latest first. */
export async function list(): Promise<Summary[]> {
  const stored = await connection.then((database) => database.getAll("summaries")).catch(() => []);
  const others = stored.filter(({ id }) => refused.value.every((piece) => piece.id !== id));
  return latestFirst([...others, ...refused.value.map(summarize)]);
}

const latestFirst = (summaries: Summary[]) => summaries.sort((a, b) => b.time - a.time);
