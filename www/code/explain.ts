// The editor's explanations, for the lines of the result: what a pass wrote needs them most.

import { aboutText, helper } from "../engine/workers";
import { listings } from "../state/listings";
import { type Side, selection } from "../state/selection";
import { helpCard, hideCard, meaningCard, showCard } from "./HelpCard";

const REST_MS = 500;

let timer = 0;
let lastMove: PointerEvent | undefined;
/** The token that the card on view is about. */
let explained: Element | undefined;

const startOf = (side: Side, line: number) => listings.value[side].startOf(line);
const sideText = (side: Side) => aboutText(side, listings.value[side].text);

/** Explains what the pointer comes to rest on, or what a finger taps. */
export function followPointer(event: PointerEvent): void {
  lastMove = event;
  clearTimeout(timer);
  if (event.pointerType === "touch") return void explainAt(event);
  if (explained === event.target) return;
  if (explained) hideCard();
  explained = undefined;
  if (event.buttons === 0) timer = window.setTimeout(() => explainAt(event), REST_MS);
}

async function explainAt(event: PointerEvent): Promise<void> {
  const token = (event.target as Element).closest("[class^=token-]");
  const { side, line } = token?.closest<HTMLElement>(".line")?.dataset ?? {};
  const code = token?.closest("code");
  if (!token || !code || (side !== "before" && side !== "after")) return;
  const before = new Range();
  before.setStart(code, 0);
  before.setEndBefore(token);
  const at = startOf(side, Number(line)) + before.toString().length + 1;
  const help = await helper.ask((api) => api.help(side, at), sideText(side));
  if (!help || lastMove?.target !== event.target || !token.isConnected) return;
  explained = token;
  showCard(helpCard(help), token.getBoundingClientRect());
}

export async function explainSelectedLine(): Promise<void> {
  if (!selection.value) return;
  const { side, line } = selection.value;
  const help = await helper.ask(
    (api) => api.helpForLine(side, startOf(side, line)),
    sideText(side),
  );
  const shown = document.querySelector(`.line[data-side=${side}][data-line="${line}"] .text`);
  const card = help ? helpCard(help) : meaningCard("There is nothing to explain in this line.");
  if (shown) showCard(card, shown.getBoundingClientRect());
}
