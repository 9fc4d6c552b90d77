// Bundlers know this form, and copy the file.

/** @returns {Promise<Uint8Array> | URL} */
export const source = () => new URL("../www/wasm/workbench_bg.wasm", import.meta.url);

/** @param {URL} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

/** @type {import("./compiler.js").Modules} */
export const compilers = {
  compiler: () => download(new URL("../www/wasm/compiler_bg.wasm", import.meta.url)),
  glslang: () => download(new URL("../www/wasm/glslang.wasm", import.meta.url)),
};
