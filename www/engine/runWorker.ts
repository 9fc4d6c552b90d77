// Runs, checks, reductions and reports.

import { expose } from "comlink";
import type { NumberFormat, Request, RunRequest, Work } from "../wasm/workbench";
import init, { Runner } from "../wasm/workbench";

/** How long a check or a reduction goes on before the worker looks for other requests. */
const SLICE_MS = 40;

let runner: Runner;

const api = {
  async start() {
    await init();
    runner = new Runner();
  },

  load: (input: string) => runner.load(input),
  run: (request: RunRequest) => runner.run(request),
  rows: (isAfter: boolean, steps: number, first: number, end: number, format: NumberFormat) =>
    runner.rows(isAfter, steps, first, end, format),
  detail: (isAfter: boolean, steps: number, format: NumberFormat) =>
    runner.detail(isAfter, steps, format),
  startCheck: (request: Request, inputs?: string) => runner.startCheck(request, inputs),
  advanceCheck: () => runner.advanceCheck(SLICE_MS),
  report: (work: Work, withVerdict: boolean, base: string) =>
    runner.report(work, withVerdict, base),
  ops: (request: Request) => runner.ops(request),
  startReducing: (request: Request, op?: string) => runner.startReducing(request, op),
  advanceReducing: () => runner.advanceReducing(SLICE_MS),
  finishReducing: () => runner.finishReducing(),
};

export type RunApi = typeof api;

expose(api);
