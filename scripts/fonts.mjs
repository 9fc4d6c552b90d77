// The page's fonts, cut down to the letters that it uses.

import { readFileSync } from "node:fs";
// @ts-expect-error: it has no types.
import subsetFont from "subset-font";

/** The browser takes any other letter from a font of the system. */
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, code) => 32 + code));
const LETTERS = `${ASCII} ·×±²³¹–—‘’“”…←↑→↓−`;

/**
 * @param {string} path
 * @param {object} options
 * @returns {Promise<Uint8Array>}
 */
function subset(path, options) {
  const font = readFileSync(new URL(`../node_modules/${path}`, import.meta.url));
  return subsetFont(font, LETTERS, { targetFormat: "woff2", ...options });
}

export const FONTS = {
  "inter.woff2": await subset("@fontsource-variable/inter/files/inter-latin-wght-normal.woff2", {
    variationAxes: { wght: { min: 400, max: 700 } },
  }),
  // Without the closure, the glyphs of ligatures are left out.
  "mono.woff2": await subset(
    "@fontsource/jetbrains-mono/files/jetbrains-mono-latin-400-normal.woff2",
    {
      noLayoutClosure: true,
    },
  ),
};
