// Node cannot fetch a file.

import { readFile } from "node:fs/promises";

/** @returns {Promise<Uint8Array> | URL} */
export const source = () => readFile(new URL("../www/wasm/workbench_bg.wasm", import.meta.url));
