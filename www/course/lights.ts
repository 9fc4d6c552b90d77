/** A pattern is a text that lines contain, or `first ... last` for the first such stretch of lines. */
function linesMatching(lines: string[], pattern: string): number[] {
  const [first = "", last] = pattern.split(" ... ");
  const numbers = [...lines.keys()];
  if (last === undefined) return numbers.filter((number) => lines[number]?.includes(first));
  const start = lines.findIndex((line) => line.includes(first));
  const end = lines.findIndex((line, number) => number >= start && line.includes(last));
  return start < 0 ? [] : numbers.slice(start, end + 1);
}

/** Each of the `forms` is a text of the same lines, and a pattern may match in any. */
export function litBy(patterns: string[], ...forms: string[]): Set<number> {
  const numbers = forms
    .map((text) => text.split("\n"))
    .flatMap((lines) => patterns.flatMap((pattern) => linesMatching(lines, pattern)));
  return new Set(numbers.sort((a, b) => a - b));
}
