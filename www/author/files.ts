// A draft's ways in and out: a Markdown file, or the link of a lesson.

import { readText } from "../engine/reading";
import { workbench } from "../engine/workers";
import { fileName } from "../ui/fileName";
import { notify } from "../ui/notices";
import { download } from "../ui/transfer";
import { draft, openText, titleOf } from "./drafts";

const refuse = (name: string, reason: string) =>
  notify(`Could not open ${name}: ${reason}.`, { isError: true });

/** `text` is Markdown, or a link. */
export async function openLesson(text: string, name: string): Promise<void> {
  const reply = await workbench.ask((api) => api.markdownIn(text));
  if (!reply || "Err" in reply) return refuse(name, reply?.Err ?? "its reader could not be loaded");
  openText(reply.Ok);
  notify(`Opened ${name} as a draft of its own.`);
}

export async function openFiles(files: File[]): Promise<void> {
  for (const file of files) {
    const refusal = await workbench.ask((api) => api.refusalOfLesson(file.size));
    if (refusal) return refuse(file.name, refusal);
    const text = await readText(file).catch(() => undefined);
    if (text === undefined || text.includes("\0")) return refuse(file.name, "it is no text");
    await openLesson(text, file.name);
  }
}

export function saveFile(): void {
  const { markdown } = draft.value;
  download(markdown, fileName(titleOf(markdown), "md"), "text/markdown");
}
