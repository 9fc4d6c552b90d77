// What keeps the first screen small: its example comes compiled, and the fonts hold only what is used.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
// @ts-expect-error: it has no types.
import subsetFont from "subset-font";
import { Compiler } from "../npm/compiler.js";
import { compilers } from "../npm/wasm-node.js";
import { fail, root } from "./shell.mjs";

const built = (/** @type {string} */ name) => join(root, "www/wasm", name);

const text = readFileSync(join(root, "www/examples/0-rings.glsl"), "utf8");
const compiled = await new Compiler(compilers).compile(text);
if (!compiled?.shaders[0]?.nir) fail(`the first example: ${compiled?.messages[0]?.text}`);
writeFileSync(built("first-example.json"), JSON.stringify({ text, compiled }));

/** The browser takes any other letter from a font of the system. */
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, code) => 32 + code));
const LETTERS = `${ASCII} ·×±²³¹–—‘’“”…←↑→↓−`;
const FONTS = {
  "inter.woff2": "@fontsource-variable/inter/files/inter-latin-wght-normal.woff2",
  "mono.woff2": "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2",
};
for (const [name, path] of Object.entries(FONTS)) {
  const font = readFileSync(join(root, "node_modules", path));
  const variationAxes = name === "inter.woff2" ? { wght: { min: 400, max: 700 } } : undefined;
  // Without the closure, the glyphs of ligatures are left out.
  const options = { targetFormat: "woff2", variationAxes, noLayoutClosure: name === "mono.woff2" };
  writeFileSync(built(name), await subsetFont(font, LETTERS, options));
}
