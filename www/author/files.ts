// A draft's ways in and out: a Markdown file, or the link of a lesson. Hand-ins come in the same way.

import { readText } from "../engine/reading";
import { workbench } from "../engine/workers";
import { dialog } from "../state/dialogs";
import { fileName } from "../ui/fileName";
import { notify } from "../ui/notices";
import { download } from "../ui/transfer";
import { draft, openText, titleOf } from "./drafts";
import { addHandIns } from "./marks";

/** No lesson and no list of hand-ins is larger, so such a file is not read. */
const MOST_BYTES = 16 << 20;

async function textOf(file: File): Promise<string | undefined> {
  const text = file.size > MOST_BYTES ? undefined : await readText(file).catch(() => undefined);
  return text?.includes("\0") ? undefined : text;
}

const refuse = (name: string, reason: string) =>
  notify(`Could not open ${name}: ${reason}.`, { isError: true });

/** `text` is Markdown, or a link. */
export async function openLesson(text: string, name: string): Promise<void> {
  const reply = await workbench.ask((api) => api.markdownIn(text));
  if (!reply || "Err" in reply) return refuse(name, reply?.Err ?? "its reader could not be loaded");
  openText(reply.Ok);
  notify(`Opened ${name} as a draft of its own.`);
}

export async function openHandIns(files: File[]): Promise<void> {
  for (const file of files) await addHandIns(file.name, await textOf(file));
}

export async function openFiles(files: File[]): Promise<void> {
  if (dialog.value?.name === "marks") return openHandIns(files);
  for (const file of files) {
    const text = await textOf(file);
    if (text && (await workbench.ask((api) => api.holdsHandIns(text)))) {
      await addHandIns(file.name, text);
      continue;
    }
    const refusal = await workbench.ask((api) => api.refusalOfLesson(file.size));
    if (refusal || text === undefined) refuse(file.name, refusal ?? "it is no text");
    else await openLesson(text, file.name);
  }
}

export function saveFile(): void {
  const { markdown } = draft.value;
  download(markdown, fileName(titleOf(markdown), "md"), "text/markdown");
}
