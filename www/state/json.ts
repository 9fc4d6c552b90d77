// The inputs' JSON as a form sees it. Numbers stay text, because JavaScript's cannot hold 64 bits.

export type Tree = string | string[] | Branch;

export interface Branch {
  [key: string]: Tree;
}

const isBranch = (tree: unknown): tree is Branch =>
  typeof tree === "object" && tree !== null && !Array.isArray(tree);

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;

/** Gives nothing if the text is no JSON object. */
export function readTree(json: string): Branch | undefined {
  try {
    // Quotes would make some mistakes valid, so the text is first read as it is.
    JSON.parse(json);
    const quoted = json.replace(STRING_OR_NUMBER, (token, number) =>
      number ? `"${number}"` : token,
    );
    const tree: unknown = JSON.parse(quoted);
    return isBranch(tree) ? tree : undefined;
  } catch {
    return undefined;
  }
}

/** A line for each field of the first two levels. What is no number goes in quotes, for the engine to judge. */
export function writeTree(tree: Tree, depth = 0): string {
  if (Array.isArray(tree)) return `[${tree.map((item) => writeTree(item)).join(", ")}]`;
  if (!isBranch(tree))
    return /^-?(0|[1-9]\d*)(\.\d+)?(e-?\d+)?$/.test(tree) ? tree : JSON.stringify(tree);
  const fields = Object.entries(tree).map(
    ([key, value]) => `${JSON.stringify(key)}: ${writeTree(value, depth + 1)}`,
  );
  const indent = "  ".repeat(depth);
  return depth < 2
    ? `{\n${indent}  ${fields.join(`,\n${indent}  `)}\n${indent}}`
    : `{${fields.join(", ")}}`;
}

export function withLeaf(tree: Tree | undefined, path: string[], leaf: Tree): Tree {
  const [key, ...rest] = path;
  const branch = isBranch(tree) ? tree : {};
  return key === undefined ? leaf : { ...branch, [key]: withLeaf(branch[key], rest, leaf) };
}

/** Each number or list in a tree, with the keys that lead to it. */
export function leaves(tree: Tree, path: string[] = []): [string[], string | string[]][] {
  if (!isBranch(tree)) return [[path, tree]];
  return Object.entries(tree).flatMap(([key, value]) => leaves(value, [...path, key]));
}
