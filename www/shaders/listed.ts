// Which dumps a picker lists. Thousands of options would stall the page, and nobody could read them.

import type { ShaderInfo } from "../wasm/nirlab";

const MAX_LISTED = 300;

/** Every dump, or if they are too many, each shader's first. */
export function candidates(all: ShaderInfo[]): number[] {
  const indices = all.map((_, index) => index);
  return all.length <= MAX_LISTED
    ? indices
    : indices.filter((index) => all[index]?.previous === undefined);
}

export const areTooMany = (indices: number[]): boolean => indices.length > MAX_LISTED;

/** Of too many, every so-manyth and those around the chosen one, so that two choices reach any. */
export function listed(indices: number[], chosen: number): number[] {
  const stride = areTooMany(indices) ? Math.ceil(Math.sqrt(indices.length)) : 1;
  const centre = indices.findLastIndex((index) => index <= chosen);
  const kept = indices.filter((_, at) => at % stride === 0 || Math.abs(at - centre) < stride);
  return [...new Set([...kept, chosen])].sort((a, b) => a - b);
}
