// nirlab as a JavaScript library. The WebAssembly module is loaded by the first call.
/// <reference lib="esnext.disposable" preserve="true" />

import { compilers, source } from "#wasm";
import init, { catalog, languageOf, makeLink, Playground, Runner } from "../www/wasm/workbench.js";
import { Compiler } from "./compiler.js";

/** @typedef {import("../www/wasm/workbench.js").Problem} Problem */
/** @typedef {import("../www/wasm/workbench.js").Counts} Counts */
/** @typedef {import("../www/wasm/workbench.js").PassInfo} PassInfo */
/** @typedef {Exclude<import("../www/wasm/workbench.js").CheckReport, { state: "checking" }>} Verdict */

/**
 * @typedef {object} Options
 * @property {string} [passes] A pipeline. Without one, the input's own `// passes:` line counts.
 * @property {number} [shader] One of several shaders in the input, counting from 1.
 * @property {string} [entry] One of a source's entry points, by name.
 * @property {string} [stage] The stage of GLSL whose words do not tell it, such as `vertex`.
 */

/** @typedef {string | Uint8Array} Input NIR, GLSL or WGSL, or the bytes of a SPIR-V module. */

/** @typedef {string | object} Inputs The inputs of a run, as JSON or as what it stands for. */

/** @type {Promise<unknown> | undefined} */
let loading;

async function ready() {
  loading ??= init({ module_or_path: source() });
  await loading;
}

/**
 * @template Value
 * @param {{ Ok: Value } | { Err: string }} result
 */
function unwrap(result) {
  if ("Err" in result) throw new Error(result.Err);
  return result.Ok;
}

/** @param {Inputs | undefined} inputs */
const asJson = (inputs) => (typeof inputs === "object" ? JSON.stringify(inputs) : inputs);

const compiler = new Compiler(compilers);

/**
 * The input as a link holds it, what it compiles to if it is source, and the shader that is meant.
 * @param {Input} input
 * @param {Options} options
 */
async function prepare(input, { shader = 1, entry, stage }) {
  if (!Number.isInteger(shader) || shader < 1) throw new Error("shaders count from 1");
  let text = typeof input === "string" ? input : unwrap((await compiler.engine()).listing(input));
  if (stage) text = (await compiler.engine()).withDirective(text, "stage", stage);
  const compiled = languageOf(text) && (await compiler.compile(text));
  const names = compiled?.shaders.map(({ name }) => name) ?? [];
  if (entry && names.length > 0 && !names.includes(entry)) {
    throw new Error(`there is no entry point \`${entry}\`; the input has ${names.join(", ")}`);
  }
  return { text, compiled, index: entry && names.length > 0 ? names.indexOf(entry) : shader - 1 };
}

/**
 * Reads the input and runs its passes, or throws what is wrong with them. Then calls `use`.
 * @template Result
 * @param {Input} input
 * @param {Options} options
 * @param {(
 *   request: import("../www/wasm/workbench.js").Request,
 *   runner: Runner,
 *   lowered: { comparison: import("../www/wasm/workbench.js").Comparison, problems: Problem[], text: string },
 * ) => Result} use
 */
async function withInput(input, options, use) {
  await ready();
  const { text, compiled, index } = await prepare(input, options);
  const [playground, runner] = [new Playground(), new Runner()];
  try {
    runner.load(text, compiled);
    playground.append(text);
    playground.load(() => {}, compiled);
    const view = { shader: index, unified: false, unfolded: false };
    const request = { steps: unwrap(runner.steps(options.passes)), view };
    const { comparison, ...answer } = playground.answer(request);
    const problems = [answer, ...answer.steps].flatMap((part) => part.problems);
    if (comparison) return use(request, runner, { comparison, problems, text });
    const { place, message } = problems.find(({ severity }) => severity === "error") ?? {};
    throw new Error(place ? `${place.line}:${place.column}: ${message}` : message);
  } finally {
    playground.free();
    runner.free();
  }
}

/**
 * With no pass, a chosen state of a log is compared with its previous one, and two dumps with each other.
 * @param {import("../www/wasm/workbench.js").Request} request
 * @param {Runner} runner
 * @param {Options} options
 */
function withSecondSide(request, runner, { passes, shader }) {
  const isOverridden = passes !== undefined || shader !== undefined;
  if (isOverridden && request.steps.some((step) => step.on)) return request;
  const sides = runner.sides(shader === undefined ? undefined : request.view.shader);
  return { ...request, view: { ...request.view, ...sides } };
}

/**
 * Runs passes, and prints the shader that they make.
 * @param {Input} input
 * @param {Options} [options]
 * @returns {Promise<{ text: string, counts: Counts, problems: Problem[] }>}
 */
export function opt(input, options = {}) {
  return withInput(input, options, (_request, _runner, { comparison, problems }) => ({
    text: comparison.after.text,
    counts: comparison.counts,
    problems,
  }));
}

/**
 * Runs the shader after the passes. `memory` has the shape of the inputs. JavaScript's numbers round
 * 64-bit integers, which `json` has in full.
 * @param {Input} input
 * @param {Options & { inputs?: Inputs }} [options]
 * @returns {Promise<{ memory: Record<string, any>, json: string, problems: Problem[] }>}
 */
export function run(input, options = {}) {
  return withInput(input, options, (request, runner) => {
    const [json, problems] = unwrap(runner.runToEnd(request, asJson(options.inputs) ?? ""));
    return { memory: JSON.parse(json), json, problems };
  });
}

/**
 * Looks for inputs on which a pass breaks its promise, or two dumps differ. With `inputs`, it tries only
 * those. It rejects a shader that has no pass and nothing to be compared with.
 * @param {Input} input
 * @param {Options & { inputs?: Inputs }} [options]
 * @returns {Promise<Verdict>}
 */
export function check(input, options = {}) {
  return withInput(input, options, (request, runner) => {
    const compared = withSecondSide(request, runner, options);
    const refusal = runner.startCheck(compared, asJson(options.inputs));
    const report = runner.advanceCheck(Number.POSITIVE_INFINITY);
    if (!report || report.state === "checking") throw new Error(refusal);
    return report;
  });
}

/**
 * A link that opens the input and its passes, or a comparison, in the playground at `base`.
 * @param {Input} input
 * @param {Options & { base?: string }} [options]
 * @returns {Promise<string>}
 */
export function link(input, options = {}) {
  const { base = "http://localhost:5173/" } = options;
  return withInput(
    input,
    options,
    (request, runner, { text }) =>
      unwrap(makeLink({ input: text, ...withSecondSide(request, runner, options) }, base)).link,
  );
}

/**
 * Every pass, with its options.
 * @returns {Promise<PassInfo[]>}
 */
export async function passes() {
  await ready();
  return catalog().passes;
}
