export function RunPanel(): null {
  return null;
}
