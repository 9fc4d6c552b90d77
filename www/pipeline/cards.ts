// The steps' cards, as the document has them.

import { focusSoon } from "../ui/focus";

const cards = () => [...document.querySelectorAll<HTMLElement>(".step")];

/** Focuses the first of these controls that a card has once the list is drawn again. */
export function focusInCard(index: number, ...selectors: string[]): void {
  focusSoon(() => {
    const card = cards()[index] ?? cards().at(-1);
    const controls = selectors.map((selector) => card?.querySelector<HTMLElement>(selector));
    return (
      controls.find(Boolean) ?? document.querySelector<HTMLElement>("[popovertarget=add-pass]")
    );
  });
}

/** The card at this height on the screen, or the nearest. */
export function cardAt(y: number): number {
  return Math.max(
    0,
    cards().findLastIndex((card) => card.getBoundingClientRect().top <= y),
  );
}
