// Node cannot fetch a file.
import { readFile } from "node:fs/promises";

/** @param {string} name */
const read = (name) => readFile(new URL(`../www/wasm/${name}.wasm`, import.meta.url));

/** @returns {Promise<Uint8Array> | URL} */
export const source = () => read("workbench_bg");

/** @type {import("./compiler.js").Modules} */
export const compilers = { compiler: () => read("compiler_bg"), glslang: () => read("glslang") };
