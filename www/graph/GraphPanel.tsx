export function GraphPanel(): null {
  return null;
}
