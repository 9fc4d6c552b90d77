// The engine runs here, so that no input can freeze the page.

import { expose } from "comlink";
import type { Answer, Outline, Request, View, Work } from "../wasm/nirlab";
import init, { catalog, openLink, Playground } from "../wasm/nirlab";

type Progress = (fraction: number) => void;

/** The small module starts first. The larger one is built for speed, and takes over once it is there. */
let Session: typeof Playground = Playground;
let loading: Promise<typeof import("../wasm/workbench") | undefined> | undefined;

/** The editor's text. */
let editor: Playground;
/** Where the result on view is from. It stays there while the text is broken. */
let shown: Playground | undefined;
/** A log that is too large for the editor. Only the states on view are copied out of it. */
let log: Playground | undefined;

const api = {
  async start() {
    await init();
    editor = new Playground();
    return catalog();
  },

  load(input: string): Outline {
    if (!(editor instanceof Session)) editor = new Session();
    editor.append(input);
    return editor.load(() => {});
  },

  answer(request: Request): Answer {
    const answer = editor.answer(request);
    if (answer.comparison) shown = editor;
    if (!loading) void loadWorkbench();
    return answer;
  },

  explain: (isAfter: boolean, line: number) => (shown ?? editor).explain(isAfter, line),
  openLink,

  /** Compressing is in the larger module, since no first screen needs it. */
  async link(work: Work, base: string): Promise<{ Ok: string } | { Err: string }> {
    const [input, view] = editor.sharedPart(work.view);
    const workbench = (await loading) ?? (await loadWorkbench());
    if (!workbench) return { Err: "the code that makes links could not be fetched" };
    return workbench.makeLink({ ...work, input, view }, base);
  },

  /** Streams the file in, so that it is never in memory twice. */
  async openLog(file: Blob, progress: Progress): Promise<{ Ok: Outline } | { Err: string }> {
    const READING_SHARE = 0.25;
    let reported = 0;
    const report = (done: number) => {
      if (done < reported + 0.01) return;
      reported = done;
      progress(done);
    };
    api.closeLog();
    const opened = new Session();
    opened.reserve(file.size);
    await readInPieces(file, (text, done) => {
      opened.append(text);
      report(READING_SHARE * done);
    });
    const outline = opened.load((done) => report(READING_SHARE + (1 - READING_SHARE) * done));
    log = opened;
    const refusal = opened.refusal();
    return refusal === undefined ? { Ok: outline } : { Err: refusal };
  },

  closeLog() {
    log?.free();
    log = undefined;
  },

  excerpt: (view: View) => (log ?? editor).excerpt(view),
  countOp: (op: string, shaders: number[]) => (log ?? editor).countOp(op, new Uint32Array(shaders)),
};

/** Gives nothing if it cannot be fetched. */
function loadWorkbench() {
  loading = import("../wasm/workbench")
    .then(async (workbench) => {
      await workbench.default();
      Session = workbench.Playground;
      return workbench;
    })
    .catch(() => undefined);
  return loading;
}

/** One small buffer is used again and again, so that little garbage waits to be collected. */
async function readInPieces(file: Blob, take: (text: string, done: number) => void): Promise<void> {
  const reader = file.stream().getReader({ mode: "byob" });
  const decoder = new TextDecoder();
  let buffer = new ArrayBuffer(1 << 16);
  for (let read = 0; read < file.size; ) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    read += value.length;
    take(decoder.decode(value, { stream: true }), read / file.size);
    buffer = value.buffer;
  }
}

export type Api = typeof api;

expose(api);
