import { scrollTo } from "./scroll";

/** For when the control that has the focus is about to go or move. */
export function focusSoon(
  find: () => { focus(options?: FocusOptions): void } | null | undefined,
): void {
  // The page is drawn again in a microtask, and a task comes after that.
  setTimeout(() => {
    const target = find();
    target?.focus({ preventScroll: true });
    if (target instanceof Element) scrollTo(target);
  });
}
