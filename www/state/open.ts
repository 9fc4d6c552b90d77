// Every way of replacing the work. Each leaves the old work behind for Back and Undo.

import { ask, catalog } from "../engine/client";
import type { Work } from "../wasm/nirlab";
import { isCourse, isGuest } from "./embedding";
import { leaveEntry, pushEntry, showLink } from "./history";
import { type Choice, choose, closeLog, excerpt, indexLog, log } from "./log";
import { notify } from "./notices";
import { outline, refresh, setWork } from "./results";
import { work } from "./work";

/** A larger text with several shaders stays in the worker, and the editor gets one at a time. */
export const EDITOR_BYTES = 2 << 20;

const undo = isGuest || isCourse ? undefined : { label: "Undo", run: () => history.back() };

/** A lesson's shader is not the visitor's work, and Reset brings it back. */
function leaveWorkBehind(): void {
  if (!isCourse) pushEntry();
}

export function openWork(next: Work, name: string, how: "new" | "restored" = "restored"): void {
  closeLog();
  leaveWorkBehind();
  setWork(next, how);
  notify(`Opened ${name}.`, { action: undo });
}

/** What is left of the work when a new text replaces it: all else was about the old text. */
const withoutExtras = ({ input, steps, view }: Work): Work => ({ input, steps, view });

export function openText(input: string, name: string): void {
  const { steps, view } = work.value;
  const fresh = { ...view, shader: 0, against: undefined, step: undefined };
  openWork({ input, steps, view: fresh }, name, "new");
}

/** Several files are put one after the other, to be compared. */
export async function openFiles(files: File[]): Promise<void> {
  const [first] = files;
  if (!first) return;
  if (files.length === 1 && first.size > EDITOR_BYTES) return openLarge(first, first.name);
  const text = await readFiles(files, files.length > 1);
  if (text !== undefined) openText(text, files.map((file) => file.name).join(" and "));
}

/** Adds a dump below the input, and compares the shader on view with it. */
export async function compareWithFile(file: File): Promise<void> {
  const text = await readFiles([file], true);
  if (text === undefined) return;
  const { input, view } = work.value;
  const shader = outline.value?.shaders.length ?? 0;
  const compared = { ...view, shader, against: view.shader };
  openWork({ ...work.value, input: `${input.trimEnd()}\n\n${text}`, view: compared }, file.name);
}

export async function takeAsInput({ shader }: Choice): Promise<void> {
  await refresh();
  const next = await excerpt({ shader });
  if (next) openWork(withoutExtras(next), "this state as the input");
}

function isTooLarge(bytes: number): boolean {
  const limits = catalog.value;
  const isOver = limits !== undefined && bytes > limits.maxTextBytes;
  if (isOver) notify(`Not opened: ${limits.tooLarge}.`, { isError: true });
  return isOver;
}

async function readFiles(files: File[], withNames: boolean): Promise<string | undefined> {
  if (isTooLarge(files.reduce((sum, file) => sum + file.size, 0))) return undefined;
  try {
    const heading = (file: File) => (withNames ? `// dump: ${file.name}\n` : "");
    const texts = await Promise.all(files.map(async (file) => heading(file) + (await read(file))));
    return texts.join("\n");
  } catch (error) {
    notify(`Could not read the file: ${error}`, { isError: true });
    return undefined;
  }
}

function read(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export async function openLarge(file: Blob, name: string): Promise<void> {
  if (isTooLarge(file.size)) return;
  const found = await indexLog(file, name);
  if (!found) return;
  if (found.shaders.length === 1) return openText(await read(file), name);
  const firstStep = found.shaders.findIndex((state) => state.previous !== undefined);
  const chosen = { shader: Math.max(firstStep, 0), against: found.shaders[firstStep]?.previous };
  leaveWorkBehind();
  work.value = withoutExtras(work.value);
  log.value = { name, file, outline: found, choice: chosen };
  await choose(chosen);
  notify(`Opened ${name}.`, { action: undo });
}

/**
 * Opens the link in the address bar. `earlier` says where the work so far is: in the history entry
 * before this one, only in storage, or nowhere.
 */
export async function openAddress(earlier: "history" | "storage" | "none"): Promise<void> {
  const link = location.href;
  const result = await ask((api) => api.openLink(link), 1 << 20);
  if (!result || "Err" in result) {
    if (result) notify(`Could not open the link: ${result.Err}.`, { isError: true });
    return;
  }
  closeLog();
  if (earlier === "storage") pushEntry();
  else leaveEntry();
  setWork(result.Ok.work, "restored");
  showLink(link);
  if (result.Ok.notice) notify(`Note: ${result.Ok.notice}.`, { isError: true });
  else if (earlier !== "none") notify("Opened the link.", { action: undo });
}
