// A UBO's list in the inputs has one type, and its members may have others. The bits are what they share.

import type { WordType } from "../wasm/workbench";

const word = new DataView(new ArrayBuffer(4));
const MOST_FLOAT_DIGITS = 9;

export const isWord = (element: string): element is WordType => /^[fiu]32$/.test(element);

/** In any list, a number in hex stands for its bits. What is no number stays, for the engine to judge. */
export function asBits(text: string, element: WordType): string {
  const number = Number(text.replace(/^([-+]?)inf$/, "$1Infinity"));
  if (/^0x/i.test(text) || text === "" || Number.isNaN(number)) return text;
  if (element === "f32") word.setFloat32(0, number);
  else word.setUint32(0, number);
  return `0x${word.getUint32(0).toString(16)}`;
}

export function reread(text: string, from: WordType, to: WordType): string {
  const bits = asBits(text, from);
  if (from === to || !/^0x/i.test(bits)) return text;
  word.setUint32(0, Number(bits));
  if (to !== "f32") return String(to === "i32" ? word.getInt32(0) : word.getUint32(0));
  const float = word.getFloat32(0);
  for (let digits = 1; digits <= MOST_FLOAT_DIGITS && Number.isFinite(float); digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return String(short);
  }
  return bits;
}
