// The engine runs here, so that no input can freeze the page.

import { expose } from "comlink";
import type { Compiled, Outline, Request, View } from "../wasm/nirlab";
import init, { languageOf, openLink, Playground } from "../wasm/nirlab";
import { readInPieces } from "./reading";

type Progress = (fraction: number) => void;

/** The editor's text. */
let editor: Playground;
/** A log that is too large for the editor. Only the states on view are copied out of it. */
let log: Playground | undefined;

const api = {
  async start() {
    await init();
    editor = new Playground();
  },

  load(input: string, compiled?: Compiled): Outline {
    editor.append(input);
    return editor.load(() => {}, compiled);
  },

  answer: (request: Request) => editor.answer(request),
  explain: (isAfter: boolean, line: number) => editor.explain(isAfter, line),
  linesFrom: (line: number) => editor.linesFrom(line),
  languageOf,
  openLink,

  hasShader(text: string): boolean {
    const probe = new Playground();
    probe.append(text);
    const { shaders } = probe.load(() => {});
    probe.free();
    return shaders.length > 0;
  },

  /** Streams the file in, so that it is never in memory twice. A text says why it was refused. */
  async openLog(file: Blob, progress: Progress): Promise<Outline | string> {
    const READING_SHARE = 0.25;
    let reported = 0;
    const report = (done: number) => {
      if (done < reported + 0.01) return;
      reported = done;
      progress(done);
    };
    api.closeLog();
    const opened = new Playground();
    log = opened;
    opened.reserve(file.size);
    try {
      await readInPieces(file, (text, done) => {
        opened.append(text);
        report(READING_SHARE * done);
      });
    } catch {
      return "the file has changed or is gone";
    }
    const outline = opened.load((done: number) =>
      report(READING_SHARE + (1 - READING_SHARE) * done),
    );
    return opened.refusal() ?? outline;
  },

  closeLog() {
    log?.free();
    log = undefined;
  },

  excerpt: (view: View) => (log ?? editor).excerpt(view),
  countOp: (op: string, shaders: number[]) => (log ?? editor).countOp(op, new Uint32Array(shaders)),
};

export type MainApi = typeof api;

expose(api);
