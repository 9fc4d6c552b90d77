// Source to NIR, for the page and for the library. Each compiler is loaded when it is first needed.

import init, * as engine from "../www/wasm/compiler.js";

/** @typedef {import("../www/wasm/compiler.js").Compiled} Compiled */
/** @typedef {Record<"compiler" | "glslang", () => Promise<BufferSource>>} Modules */
/** @typedef {[source: string, stage: number, rules: number, onlyPreprocesses: boolean]} Job */

/**
 * What `glslang/compile.cpp` exports.
 * @typedef {Record<
 *   "_initialize" | "room_for_source" | "run" | "spirv" | "spirv_length" | "preprocessed" |
 *     "preprocessed_length" | "log_text" | "log_length",
 *   (...values: number[]) => number
 * > & { memory: WebAssembly.Memory }} Glslang
 */

/** WASI's code for a bad file descriptor. glslang is given no files, no clock and no environment. */
const REFUSED = 8;

/** Each browser has its own words. The stack lies at the start of memory, so an overflow may be out of bounds. */
const STACK_OVERFLOW = /call stack|recursion|out of bounds/i;

/**
 * What source compiles to if it is refused as a whole.
 * @param {string} text
 * @returns {Compiled}
 */
export function refusal(text) {
  return {
    shaders: [],
    messages: [{ severity: "error", text, from: 0, to: 0, shader: undefined }],
    rises: false,
    takenAs: { dialect: "", stage: "" },
  };
}

export class Compiler {
  #modules;
  /** @type {Promise<unknown> | undefined} */
  #starting;
  /** @type {Glslang | undefined} */
  #glslang;

  /** @param {Modules} modules */
  constructor(modules) {
    this.#modules = modules;
  }

  async engine() {
    this.#starting ??= this.#modules.compiler().then((bytes) => init({ module_or_path: bytes }));
    await this.#starting.catch((error) => {
      this.#starting = undefined;
      throw error;
    });
    return engine;
  }

  /**
   * Gives nothing for NIR.
   * @param {string} text
   * @returns {Promise<Compiled | undefined>}
   */
  async compile(text) {
    const { compile, languageOf, __wbg_reset_state: startAfresh } = await this.engine();
    const needsGlslang = ["glsl", "hlsl"].includes(languageOf(text) ?? "");
    const glslang = needsGlslang && (this.#glslang ?? (await this.#startGlslang()));
    try {
      return compile(text, (/** @type {Job} */ ...job) => {
        // If it traps, its memory is not to be trusted again.
        this.#glslang = undefined;
        if (!glslang) throw new Error("glslang is not loaded");
        const output = run(glslang, job);
        this.#glslang = glslang;
        return output;
      });
    } catch (trap) {
      // naga is part of the engine, so its traps come through.
      startAfresh();
      return refusal(
        STACK_OVERFLOW.test(String(trap))
          ? "the shader is nested too deeply: compiling it is over the browser's stack limit"
          : "the compiler met the browser's memory limit, or crashed on this shader",
      );
    }
  }

  async #startGlslang() {
    const nothing = new Proxy(
      {},
      { get: (_, name) => () => (/^environ/.test(String(name)) ? 0 : REFUSED) },
    );
    const imports = { env: nothing, wasi_snapshot_preview1: nothing };
    const { instance } = await WebAssembly.instantiate(await this.#modules.glslang(), imports);
    const glslang = /** @type {Glslang} */ (instance.exports);
    glslang._initialize();
    return glslang;
  }
}

/**
 * @param {Glslang} glslang
 * @param {Job} job
 * @returns {[words: Uint32Array, preprocessed: string, log: string]}
 */
function run(glslang, [code, stage, rules, onlyPreprocesses]) {
  const source = new TextEncoder().encode(code);
  const start = glslang.room_for_source(source.length);
  new Uint8Array(glslang.memory.buffer).set(source, start);
  glslang.run(stage, rules, Number(onlyPreprocesses));
  const { buffer } = glslang.memory;
  const text = (/** @type {number} */ start, /** @type {number} */ length) =>
    new TextDecoder().decode(new Uint8Array(buffer, start, length));
  return [
    new Uint32Array(buffer, glslang.spirv(), glslang.spirv_length()),
    text(glslang.preprocessed(), glslang.preprocessed_length()),
    text(glslang.log_text(), glslang.log_length()),
  ];
}
