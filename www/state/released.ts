// Release 0.1.0 kept work in `localStorage`, `sessionStorage` and the history's entries.

import type { Work } from "../wasm/nirlab";
import { newId, type Piece } from "./piece";
import { save } from "./shelf";
import { forget, recall } from "./storage";
import { isWork } from "./work";

/** That release did not record whether work had been edited, so all of it counts as made. */
const pieceOf = (work: Work, time: number): Piece => ({
  id: newId(),
  kind: "made",
  source: "",
  time,
  work,
});

/** Moves its last work and its list of earlier work to the shelf. They go only once they are there. */
export async function moveReleasedWork(): Promise<void> {
  type Earlier = { work: Work; time: number } | undefined;
  const earlier = [recall<Earlier[]>("localStorage", "earlier") ?? []].flat();
  const last = recall<Work>("localStorage", "work");
  const pieces = [...earlier, last && { work: last, time: Date.now() }].flatMap((item) =>
    item && isWork(item.work) ? pieceOf(item.work, item.time) : [],
  );
  const areStored = await Promise.all(pieces.map(save));
  if (areStored.includes(false)) return;
  for (const name of ["earlier", "work", "owner"]) forget("localStorage", name);
}

/** The work of a history entry that it wrote. The session has a later state of the last one. */
export function releasedPiece(entry: { id: string; work?: Work }): Piece | undefined {
  const session = recall<typeof entry>("sessionStorage", "entry");
  const work = [session?.id === entry.id ? session.work : undefined, entry.work].find(isWork);
  return work && pieceOf(work, Date.now());
}
