/** A pattern is a text that lines contain, or `first ... last` for the first such stretch of lines. */
function linesMatching(lines: string[], pattern: string): number[] {
  const [first = "", last] = pattern.split(" ... ");
  const numbers = [...lines.keys()];
  if (last === undefined) return numbers.filter((number) => lines[number]?.includes(first));
  const start = lines.findIndex((line) => line.includes(first));
  const end = lines.findIndex((line, number) => number >= start && line.includes(last));
  return start < 0 ? [] : numbers.slice(start, end + 1);
}

export function litBy(patterns: string[], text: string): Set<number> {
  const lines = text.split("\n");
  const numbers = patterns.flatMap((pattern) => linesMatching(lines, pattern));
  return new Set(numbers.sort((a, b) => a - b));
}
