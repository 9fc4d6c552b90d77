// What source has been compiled to. It is compiled once, and the other workers get the result.

import { refusal } from "../../npm/compiler.js";
import type { Compiled } from "../wasm/nirlab";
import type { CompileApi } from "./compileWorker";
import first from "./first-example.json";
import { Supervisor } from "./supervisor";
import { engine } from "./workers";

/** The first question also downloads glslang. */
const PATIENCE_MS = 60_000;
/** Enough for the last good result to outlive the edits that are still under way. */
const KEPT = 8;

/** Whether the worker was ended on the last question, because it took too long. */
let hasTimedOut = false;
const TOO_SLOW = `compiling the shader is over the time limit of ${PATIENCE_MS / 1000} seconds`;

export const compiler = new Supervisor<CompileApi>(
  () => new Worker(new URL("./compileWorker.ts", import.meta.url), { type: "module" }),
  {
    patienceMs: PATIENCE_MS,
    onFailure(reason, hadStarted) {
      hasTimedOut = hadStarted && reason.includes("no answer");
    },
  },
);

/** Those that have a shader, the newest last. */
const recent = new Map<string, Compiled>();

/** The compilations that are under way. Several workers may wait for one. */
const pending = new Map<string, Promise<Compiled | undefined>>();

export function compiledOf(text: string): Compiled | undefined {
  return text === first.text ? (first.compiled as unknown as Compiled) : recent.get(text);
}

/** Gives nothing for NIR, or if the compiler cannot be loaded. */
export async function compile(text: string): Promise<Compiled | undefined> {
  const compiled = compiledOf(text) ?? (await askCompiler(text));
  if (compiled?.shaders.some(({ nir }) => nir)) {
    recent.delete(text);
    recent.set(text, compiled);
    for (const old of [...recent.keys()].slice(0, -KEPT)) recent.delete(old);
  }
  return compiled;
}

/** For a text that may be NIR, which is not worth loading the compiler for. */
export async function compileIfSource(text: string): Promise<Compiled | undefined> {
  const isSource = compiledOf(text) ?? (await engine.ask((api) => api.languageOf(text)));
  return isSource && compile(text);
}

function askCompiler(text: string): Promise<Compiled | undefined> {
  const reply =
    pending.get(text) ??
    compiler
      .ask((api) => {
        hasTimedOut = false;
        return api.compile(text);
      })
      .then((compiled) => compiled ?? (hasTimedOut ? refusal(TOO_SLOW) : undefined))
      .finally(() => pending.delete(text));
  pending.set(text, reply);
  return reply;
}
