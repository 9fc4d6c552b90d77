// The connection to IndexedDB, which has room for logs and does not block the page.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { isGuest } from "./embedding";
import type { Log } from "./log";
import type { Piece, Summary } from "./piece";

export type StoredPiece = Omit<Piece, "log"> & { log: Pick<Log, "id" | "choice"> | undefined };

interface Schema extends DBSchema {
  summaries: { key: string; value: Summary };
  /** And the records of `records.ts`, which have no summary. */
  pieces: { key: string; value: StoredPiece | { id: string } };
  /** Apart from the pieces, so that a click on the timeline does not write the log again. */
  logs: { key: string; value: Blob };
}

export type Database = IDBPDatabase<Schema>;

let onLost = () => {};

/** For when the connection is taken from this tab. The database may be empty afterwards. */
export function onDisconnected(listener: () => void): void {
  onLost = listener;
}

let connection: Promise<Database> | undefined;

/** Runs a job on the database. If it fails, it gets one more try on a new connection. */
export async function withDatabase<T>(job: (database: Database) => Promise<T>): Promise<T> {
  if (isGuest) throw new Error("an embed leaves the visitor's work alone");
  const used = connect();
  try {
    return await job(await used);
  } catch (error) {
    if (isFull(error)) throw error;
    // Safari can lose a connection without a word, so any failure may be that.
    disconnect(used);
    return job(await connect());
  }
}

export const isFull = (error: unknown): boolean =>
  error instanceof DOMException && error.name === "QuotaExceededError";

function connect(): Promise<Database> {
  if (connection) return connection;
  const giveUp = () => {
    disconnect(opening);
    onLost();
  };
  const opening = openDB<Schema>("nirlab", 1, {
    upgrade(database) {
      database.createObjectStore("summaries", { keyPath: "id" });
      database.createObjectStore("pieces", { keyPath: "id" });
      database.createObjectStore("logs");
    },
    // Another tab waits to upgrade or delete the database.
    blocking: giveUp,
    terminated: giveUp,
  });
  connection = opening;
  return opening;
}

/** Transactions that are under way still finish. */
function disconnect(old: Promise<Database>): void {
  if (connection === old) connection = undefined;
  old.then((database) => database.close()).catch(() => {});
}
