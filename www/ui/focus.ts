/** For when the control that has the focus is about to go or move. */
export function focusSoon(find: () => { focus(): void } | null | undefined): void {
  // The page is drawn again in a microtask, and a task comes after that.
  setTimeout(() => find()?.focus());
}
