// The hand-ins that a teacher has dropped, graded by the draft on view. Nothing of them is stored.

import { signal } from "@preact/signals";
import type { Job } from "../engine/jobs";
import { compileAll, sourcesOfLesson } from "../engine/lessons";
import { workbench } from "../engine/workers";
import { openDialog } from "../state/dialogs";
import type { Row } from "../wasm/workbench";

export interface Delivery {
  /** The name of its file. */
  source: string;
  /** A hand-in's text or link. It is missing if the file cannot be read. */
  text: string | undefined;
}

export const deliveries = signal<Delivery[]>([]);

/** A file may hold many links. One that is there already is not added again. */
export async function addHandIns(source: string, text: string | undefined): Promise<void> {
  const parts = (text && (await workbench.ask((api) => api.splitHandIns(text)))) || [text];
  const added = parts.map((part, at) => ({
    source: parts.length > 1 ? `${source}, link ${at + 1}` : source,
    text: part,
  }));
  const isNew = (next: Delivery) =>
    deliveries.value.every((it) => it.source !== next.source || it.text !== next.text);
  deliveries.value = [...deliveries.value, ...added.filter(isNew)];
  openDialog("marks");
}

const graded = new WeakMap<Delivery, { markdown: string; row: Row }>();

export async function rowOf(job: Job, markdown: string, delivery: Delivery): Promise<Row> {
  const { source, text } = delivery;
  const known = graded.get(delivery);
  if (known?.markdown === markdown) return known.row;
  const refused = (reason: string): Row => {
    return { source, name: "", marks: undefined, notes: [`not graded: ${reason}`] };
  };
  if (text === undefined) return refused("it is no text, or far too large for a hand-in");

  const answers = (await job.ask(workbench, (api) => api.sourcesOfHandIn(text))) ?? [];
  const own = (await job.wait(sourcesOfLesson(markdown))) ?? [];
  const sources = [...own, ...(await job.wait(compileAll(answers)))];
  const row = await job.ask(workbench, (api) => api.gradeHandIn(markdown, source, text, sources));
  if (row) graded.set(delivery, { markdown, row });
  return row ?? refused("the checker stopped");
}
