export function Verdict(): null {
  return null;
}
