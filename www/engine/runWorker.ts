// Runs, pictures, checks, reductions and reports.

import { expose } from "comlink";
import type {
  Compiled,
  NumberFormat,
  Request,
  RunRequest,
  StripRequest,
  Work,
} from "../wasm/workbench";
import init, { languageOf, Runner } from "../wasm/workbench";
import { readInPieces } from "./reading";

/** How long a check or a reduction goes on before the worker looks for other requests. */
const SLICE_MS = 40;

let runner: Runner;

const api = {
  async start() {
    await init();
    runner = new Runner();
  },

  languageOf,

  async load(input: string | Blob, compiled?: Compiled) {
    if (typeof input === "string") return runner.load(input, compiled);
    const pieces: string[] = [];
    await readInPieces(input, (text) => pieces.push(text));
    runner.load(pieces.join(""));
  },

  run: (request: RunRequest) => runner.run(request),
  rows: (isAfter: boolean, steps: number, first: number, end: number, format: NumberFormat) =>
    runner.rows(isAfter, steps, first, end, format),
  detail: (isAfter: boolean, steps: number, format: NumberFormat) =>
    runner.detail(isAfter, steps, format),
  lanes: (isAfter: boolean, steps: number, format: NumberFormat) =>
    runner.lanes(isAfter, steps, format),
  startPictures: (request: Request, inputs: string) => runner.startPictures(request, inputs),
  paint: (request: StripRequest) => runner.paint(request),
  startBlame: (inputs?: string) => runner.startBlame(inputs),
  advanceBlame: () => runner.advanceBlame(SLICE_MS),
  startCheck: (request: Request, firstInputs: string) =>
    runner.startCheck(request, undefined, firstInputs),
  advanceCheck: () => runner.advanceCheck(SLICE_MS),
  report: (work: Work, withVerdict: boolean, base: string) =>
    runner.report(work, withVerdict, base),
  mesaTest: (request: Request) => runner.mesaTest(request),
  ops: (request: Request) => runner.ops(request),
  startReducing: (work: Work, op?: string) => runner.startReducing(work, op, work.runInputs),
  advanceReducing: () => runner.advanceReducing(SLICE_MS),
  finishReducing: () => runner.finishReducing(),
};

export type RunApi = typeof api;

expose(api);
