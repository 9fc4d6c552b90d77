// The plain form cannot be read back, so what is copied from it is Mesa's text of the same lines.

import { isPlain, listings } from "../state/listings";
import { type LineRange, type Side, selectedLines } from "../state/selection";

/** Returns the function that ends it. */
export function copyInMesaForm(): () => void {
  const copy = (event: ClipboardEvent) => {
    const range = linesToCopy();
    if (!range || event.defaultPrevented) return;
    const { text } = listings.value[range.side].inMesaForm(range.first, range.last);
    event.clipboardData?.setData("text/plain", `${text}\n`);
    event.preventDefault();
  };
  document.addEventListener("copy", copy);
  return () => document.removeEventListener("copy", copy);
}

/** Those that the pointer has swept over, on the side where it started, or else the selected ones. */
function linesToCopy(): LineRange | undefined {
  const swept = getSelection();
  if (!swept || swept.isCollapsed) {
    return document.activeElement?.matches(".diff") ? selectedLines.value : undefined;
  }
  const all = [...document.querySelectorAll<HTMLElement>(".diff .line[data-side]")];
  const touched = all.filter((line) => swept.containsNode(line, true));
  const start = touched.find((line) => line.contains(swept.anchorNode)) ?? touched[0];
  if (!start || !isPlain.value) return undefined;
  // In one column the later side has the unchanged lines too, so a sweep over both sides means that one.
  const hasBoth = start.closest(".unified") && touched.some((it) => it.dataset.side === "after");
  const side = hasBoth ? "after" : (start.dataset.side as Side);
  const lines = touched
    .filter((it) => it.dataset.side === side)
    .map((it) => Number(it.dataset.line));
  return { side, first: Math.min(...lines), last: Math.max(...lines) };
}
