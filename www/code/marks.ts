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

/** In one column a changed line shows twice, and its sign tells the old one from the new. */
export function signInOneColumn({ name, sign }: Mark, side: "before" | "after"): string {
  if (name !== "changed") return sign;
  return side === "before" ? "−" : "+";
}
