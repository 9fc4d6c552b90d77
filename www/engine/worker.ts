// The engine runs here, so that no input can freeze the page.

import { expose } from "comlink";
import type { Outline, Request, View, Work } from "../wasm/nirlab";
import init, { catalog, makeLink, openLink, Playground } from "../wasm/nirlab";

type Progress = (fraction: number) => void;

/** The editor's text. */
let editor: Playground;
/** A log that is too large for the editor. Only the states on view are copied out of it. */
let log: Playground | undefined;

const api = {
  async start() {
    await init();
    editor = new Playground();
    return catalog();
  },

  load(input: string): Outline {
    editor.append(input);
    return editor.load(() => {});
  },

  answer: (request: Request) => editor.answer(request),
  explain: (isAfter: boolean, line: number) => editor.explain(isAfter, line),
  openLink,

  link(work: Work, base: string) {
    const [input, view] = editor.sharedPart(work.view);
    return makeLink({ ...work, input, view }, base);
  },

  /** Streams the file in, so that it is never in memory twice. */
  async openLog(file: Blob, progress: Progress): Promise<{ Ok: Outline } | { Err: string }> {
    const READING_SHARE = 0.25;
    api.closeLog();
    const opened = new Playground();
    opened.reserve(file.size);
    const reader = file.stream().pipeThrough(new TextDecoderStream()).getReader();
    let read = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      opened.append(chunk.value);
      read += chunk.value.length;
      progress((READING_SHARE * read) / file.size);
    }
    const outline = opened.load((done) => progress(READING_SHARE + (1 - READING_SHARE) * done));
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

export type Api = typeof api;

expose(api);
