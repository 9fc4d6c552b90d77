// Drafts of lessons, and progress in lessons. They are in the database, beside the pieces of work.
//
// A change names only some fields, so that tabs do not undo each other's. Merging it takes a read, which a
// closing tab cannot wait for. So it is first left as a note in `localStorage`, which tells the other tabs too,
// and each visit merges the notes that it finds. Releases up to 0.2.0 kept whole records under the same keys,
// so theirs move in the same way.

import { signal } from "@preact/signals";
import { withDatabase } from "./database";
import { isGuest } from "./embedding";
import { forget, namesFrom, onStoredElsewhere, recall, remember } from "./storage";

/** A field is cleared by `null`, since JSON has no `undefined`. */
type Fields = object;

/** What a record's name starts with. A piece's id starts with a digit, and so sorts before all of them. */
const KINDS = ["course.", "draft.", "homework."];

const records = signal<Readonly<Record<string, Fields>>>({});
/** This tab's changes that are still on their way. */
const pending = new Map<string, Fields>();
const listeners: (() => void)[] = [];

/** Whether some change would end with the tab. */
export const areRecordsUnsaved = signal(false);

export const recordOf = <Whole>(name: string): Partial<Whole> => records.value[name] ?? {};
export const recordNames = (): string[] => Object.keys(records.value);

export function onChangedElsewhere(listener: () => void): void {
  listeners.push(listener);
}

export function change(name: string, fields: Fields): void {
  learn([[name, fields]]);
  if (isGuest) return;
  pending.set(name, { ...pending.get(name), ...fields });
  // What has been refused gets another try.
  void Promise.all([...pending.keys()].map(keep)).then((areKept) => {
    areRecordsUnsaved.value = areKept.includes(false);
  });
}

let opening: Promise<void> | undefined;

/** Must be done before a record is read. */
export function openRecords(): Promise<void> {
  opening ??= open();
  return opening;
}

async function open(): Promise<void> {
  if (isGuest) return;
  onStoredElsewhere((name, note) => {
    if (note && KINDS.some((kind) => name.startsWith(kind))) hear([[name, note]]);
  });
  // A tab that was put to sleep has heard nothing.
  document.addEventListener("visibilitychange", () => document.hidden || void readAll());
  addEventListener("beforeunload", (event) => {
    if (areRecordsUnsaved.value) event.preventDefault();
  });
  await readAll();
}

const noteOf = (name: string) => recall<Fields>("localStorage", name);

function learn(changes: [string, Fields | undefined][]): void {
  const all = { ...records.peek() };
  for (const [name, fields] of changes) all[name] = { ...all[name], ...fields };
  records.value = all;
}

function hear(changes: [string, Fields | undefined][]): void {
  learn([...changes, ...pending]);
  for (const listener of listeners) listener();
}

async function readAll(): Promise<void> {
  await Promise.all(KINDS.flatMap(namesFrom).map(merge));
  const stored = await withDatabase((database) =>
    database.getAll("pieces", IDBKeyRange.lowerBound(KINDS[0])),
  ).catch(() => []);
  hear([
    ...stored.map((record): [string, Fields] => [record.id, record]),
    ...KINDS.flatMap(namesFrom).map((name): [string, Fields | undefined] => [name, noteOf(name)]),
  ]);
}

/** Tells whether the change will outlast the tab. */
async function keep(name: string): Promise<boolean> {
  const own = pending.get(name);
  const isNoted = remember("localStorage", name, { ...noteOf(name), ...own });
  const isKept = (await merge(name)) || isNoted;
  if (isKept && pending.get(name) === own) pending.delete(name);
  return isKept;
}

/** Tells whether the database has taken it. The note goes only then, and only if it is still the same. */
async function merge(name: string): Promise<boolean> {
  try {
    const merged = await withDatabase(async (database) => {
      const { store, done } = database.transaction("pieces", "readwrite");
      const write = async () => {
        const [stored, note] = [await store.get(name), noteOf(name)];
        await store.put({ ...stored, ...note, ...pending.get(name), id: name });
        return note;
      };
      return (await Promise.all([write(), done]))[0];
    });
    if (JSON.stringify(noteOf(name)) === JSON.stringify(merged)) forget("localStorage", name);
    return true;
  } catch {
    return false;
  }
}
