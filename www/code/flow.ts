// What the graph looks like, on the page and in a figure.

export const CORNER = 8;

/** By the engine's mark for a block. */
export const NEWS: Record<string, string> = { "+": "new", "-": "removed", "~": "changed" };

/** An edge with round corners and, since each arrives from above, an arrowhead that points down. */
export function pathOf(points: [number, number][]): string {
  const steps = points.map(([x, y], index) => {
    const [previous, next] = [points[index - 1], points[index + 1]];
    if (!previous || !next) return `${previous ? "L" : "M"}${x} ${y}`;
    const toward = ([u, v]: [number, number]) => {
      const length = Math.min(CORNER, Math.hypot(u - x, v - y) / 2);
      return `${x + Math.sign(u - x) * length} ${y + Math.sign(v - y) * length}`;
    };
    return `L${toward(previous)}Q${x} ${y} ${toward(next)}`;
  });
  return `${steps.join("")}m-4 -7l4 6l4 -6`;
}

/** Where the `true` or `false` of an edge goes. */
export function labelPlace(label: string, [x, y]: [number, number] = [0, 0]) {
  return { x: x + 7, y: label === "true" ? y + 15 : y - 6 };
}
