// What source has been compiled to. It is compiled once, and each worker gets the result.

import type { Compiled } from "../wasm/nirlab";
import type { CompileApi } from "./compileWorker";
import first from "./first-example.json";
import { Supervisor } from "./supervisor";

/** The first question also downloads glslang. */
const PATIENCE_MS = 60_000;
/** Enough for the last good result to outlive the edits that are still under way. */
const KEPT = 8;

export const FIRST_EXAMPLE = first.text;

/** Why the worker failed on the last question, if it had started. */
let failure: string | undefined;

export const compiler = new Supervisor<CompileApi>(
  () => new Worker(new URL("./compileWorker.ts", import.meta.url), { type: "module" }),
  PATIENCE_MS,
  (reason, hadStarted) => {
    failure = hadStarted ? reason : undefined;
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

function askCompiler(text: string): Promise<Compiled | undefined> {
  const reply =
    pending.get(text) ??
    compiler
      .ask((api) => {
        failure = undefined;
        return api.compile(text);
      })
      .then((compiled) => compiled ?? refusal())
      .finally(() => pending.delete(text));
  pending.set(text, reply);
  return reply;
}

/**
 * A trap or a hang in naga ends the worker, so only this side can report it. Each pattern has the
 * words of the browsers, or of the supervisor.
 */
const CAUSES: [RegExp, string][] = [
  [
    /call stack|recursion|out of bounds/i,
    "the shader is nested too deeply: compiling it is over the browser's stack limit",
  ],
  [/unreachable/i, "the compiler met the browser's memory limit, or crashed on this shader"],
  [/no answer/, `compiling the shader is over the time limit of ${PATIENCE_MS / 1000} seconds`],
];

/** Nothing if the worker has not failed, or only a download has. */
function refusal(): Compiled | undefined {
  const text = CAUSES.find(([words]) => words.test(failure ?? ""))?.[1];
  if (!text) return undefined;
  const message = { severity: "error", text, from: 0, to: 0, shader: undefined } as const;
  return { shaders: [], messages: [message], rises: false };
}
