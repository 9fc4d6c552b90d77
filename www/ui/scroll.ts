/** Scrolls an element into view. Unlike `scrollIntoView`, it never scrolls a page that embeds this one. */
export function scrollTo(element: Element | null | undefined, margin = 8): void {
  for (let box = element?.parentElement; element && box; box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const [inner, outer] = [element.getBoundingClientRect(), box.getBoundingClientRect()];
    // Rectangles are in the pixels of the screen, and scrolling is in those before a zoom.
    const zoom = outer.height / box.offsetHeight || 1;
    /** If it does not fit, its start is shown. */
    const distance = (toStart: number, toEnd: number) =>
      Math.min(toStart / zoom - margin, Math.max(0, toEnd / zoom + margin));
    box.scrollTop += distance(inner.top - outer.top, inner.bottom - outer.bottom);
    box.scrollLeft += distance(inner.left - outer.left, inner.right - outer.right);
  }
}
