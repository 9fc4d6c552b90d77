export interface Mark {
  name: "added" | "removed" | "changed" | "moved";
  sign: string;
}

/** By the engine's character for it. An unchanged line has none. */
export const MARKS: Record<string, Mark> = {
  "+": { name: "added", sign: "+" },
  "-": { name: "removed", sign: "−" },
  "~": { name: "changed", sign: "~" },
  m: { name: "moved", sign: "↕" },
};
