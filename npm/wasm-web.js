// Bundlers know this form, and copy the file.

/** @returns {Promise<Uint8Array> | URL} */
export const source = () => new URL("../www/wasm/workbench_bg.wasm", import.meta.url);
