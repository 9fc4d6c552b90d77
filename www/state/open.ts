// Every way of replacing the work. Each leaves the old work behind for Back, Undo and the shelf.

import { readText } from "../engine/reading";
import { compiledOf, compileIfSource } from "../engine/sources";
import { engine } from "../engine/workers";
import { notify } from "../ui/notices";
import type { Work } from "../wasm/nirlab";
import { isCourse, isGuest } from "./embedding";
import { isTooLarge, readAsOneSource, readSource, unpack } from "./files";
import {
  begin,
  currentPiece,
  type Draft,
  pieceUndoneTo,
  pushEntry,
  resume,
  showLink,
} from "./history";
import { type Choice, ensureLog, excerpt, indexLog, log } from "./log";
import { newId } from "./piece";
import { type Arrival, outline, refresh } from "./results";
import { load } from "./shelf";
import { edit, isBlank, type Kind, work } from "./work";
import { replacesMost } from "./writing";

/** A larger text with several shaders stays in the worker, and the editor gets one at a time. */
export const EDITOR_BYTES = 2 << 20;

/** The way back to the work that is now on view. A lesson and an embed have no history for that. */
function wayBack() {
  const left = currentPiece();
  const run = isGuest || isCourse ? () => begin(left, "restored") : () => history.back();
  return { action: { label: "Undo", run } };
}

export function openWork(draft: Draft, name: string, how: Arrival = "restored"): void {
  const undo = wayBack();
  pushEntry();
  begin(draft, how);
  notify(`Opened ${name}.`, undo);
}

/**
 * A new text gets the passes and the way of looking. All else was about the old text, except the
 * inputs of a lesson, which are about its step.
 */
function workWith(input: string, isExample = false): Work {
  const { steps, view, runInputs } = work.value;
  // Whoever has chosen Mesa's form keeps it. Else an example is plain, and other text is what it is by default.
  const form = view.form === "mesa" || isCourse ? view.form : isExample ? "plain" : undefined;
  return {
    input,
    steps: steps.map(({ part: _, ...step }) => step),
    view: { ...view, shader: 0, against: undefined, step: undefined, form },
    runInputs: isCourse ? runInputs : undefined,
  };
}

export function openText(input: string, kind: Kind, source: string, name = source): void {
  openWork({ kind, source, work: workWith(input, kind === "copy") }, name, "new");
}

export async function openEarlier(id: string): Promise<void> {
  const piece = await load(id);
  if (!piece) return notify("That work is no longer stored.", { isError: true });
  const undo = wayBack();
  pushEntry();
  resume(piece);
  notify("Opened your earlier work.", undo);
}

/**
 * Takes a change in the editor, which removed so many characters. One that leaves little of the old
 * text starts a new piece of work, as does any change to the part of a log that is on view.
 */
export function editInput(input: string, removed: number, isUndo: boolean): void {
  const old = work.value.input;
  const isReplaced = isBlank.value || replacesMost(old, removed);
  const undone = isUndo && pieceUndoneTo(input, isReplaced);
  if (undone) {
    moveOn(undone, "restored");
  } else if (isReplaced) {
    const how = removed >= old.trim().length ? "new" : "pasted";
    moveOn({ kind: input.trim() ? "made" : "copy", source: "", work: workWith(input) }, how);
  } else if (log.value) {
    moveOn({ kind: "made", source: "", work: { ...work.value, input } }, "edited");
  } else {
    edit({ input });
  }
}

/** Back skips an empty editor. */
function moveOn(draft: Draft, how: Arrival): void {
  const [undo, leavesLog] = [wayBack(), log.value && how !== "restored"];
  if (!isBlank.value) pushEntry();
  begin(draft, how);
  if (leavesLog) notify("This is now an input of its own, apart from the log.", undo);
}

/** Several files are one source if one includes the others. Else they are put one after the other, to be compared. */
export async function openFiles(files: File[]): Promise<void> {
  const [first, second] = files;
  if (second) {
    const text = (await readAsOneSource(files)) ?? (await readDumps(files));
    if (text) openText(text, "opened", files.map((file) => file.name).join(" and "));
  } else if (first) {
    const content = await unpack(first);
    if (!content) return;
    const text = await readSource(content, first.name);
    if (text === undefined) await openContent(content, "opened", first.name);
    else if (text) openText(text, "opened", first.name);
  }
}

export async function openContent(file: Blob, kind: Kind, source: string): Promise<void> {
  if (isTooLarge(file.size)) return;
  const found = file.size > EDITOR_BYTES ? await indexLog(file, source) : "small";
  if (!found) return;
  if (found === "small" || found.shaders.length === 1) {
    return openText(await readText(file), kind, source);
  }
  const choice = found.comparison ?? { shader: 0 };
  const shown = await excerpt(choice);
  if (!shown) return;
  const fresh = workWith(shown.input);
  const next = { ...fresh, view: { ...shown.view, form: fresh.view.form } };
  openWork({ kind, source, work: next, log: { id: newId(), name: source, file, choice } }, source);
}

/** Adds a dump below the input, and compares the shader on view with it. */
export async function compareWithFile(file: File): Promise<void> {
  const text = await readDumps([file]);
  if (!text) return;
  await refresh();
  const shader = outline.value?.shaders.length ?? 0;
  if (shader === 0) return notify("The input has no NIR to compare with.", { isError: true });
  const { input, view } = work.value;
  const translated = compiledOf(input)?.shaders[view.shader]?.nir;
  const sides = translated ? { shader: 1, against: 0 } : { shader, against: view.shader };
  const both = `${(translated ?? input).trimEnd()}\n\n${text}`;
  const next = { ...work.value, input: both, view: { ...view, ...sides } };
  openWork({ kind: "made", source: file.name, work: next }, file.name);
}

/** Source is compared as the NIR of its first entry point. */
async function asDump(text: string): Promise<string> {
  const compiled = text.length <= EDITOR_BYTES && (await compileIfSource(text));
  return compiled ? (compiled.shaders[0]?.nir ?? "") : text;
}

/** The files' texts, each under its name. If there are none, a notice has said why. */
async function readDumps(files: File[]): Promise<string | undefined> {
  const dumps: string[] = [];
  let bytes = 0;
  for (const file of files) {
    const content = await unpack(file);
    bytes += content?.size ?? 0;
    if (!content || isTooLarge(bytes)) return undefined;
    const text = await asDump((await readSource(content, file.name)) ?? (await readText(content)));
    const hasShader = await engine.ask((api) => api.hasShader(text), { bytes });
    if (hasShader === false) notify(`Not compared: ${file.name} has no NIR.`, { isError: true });
    if (!hasShader) return undefined;
    dumps.push(`// dump: ${file.name}\n${text}`);
  }
  return dumps.join("\n");
}

export async function takeAsInput({ shader }: Choice): Promise<void> {
  await refresh();
  const next = (await ensureLog()) && (await excerpt({ shader }));
  if (!next) return;
  const draft = { kind: "made", source: "", work: { ...next, steps: work.value.steps } } as const;
  openWork(draft, "this state as the input");
}

/**
 * Opens the link in the address bar. `earlier` says where the work so far is: in the history entry
 * before this one, only on the shelf, or nowhere.
 */
export async function openAddress(earlier: "history" | "shelf" | "none"): Promise<void> {
  const link = location.href;
  const result = await engine.ask((api) => api.openLink(link), { bytes: 1 << 20 });
  if (!result || "Err" in result) {
    if (result) notify(`Could not open the link: ${result.Err}.`, { isError: true });
    return;
  }
  const undo = wayBack();
  if (earlier === "shelf") pushEntry();
  begin({ kind: "opened", source: "", work: result.Ok.work }, "restored");
  showLink(link);
  if (result.Ok.notice) notify(`Note: ${result.Ok.notice}.`, { isError: true });
  else if (earlier !== "none") notify("Opened the link.", undo);
}
