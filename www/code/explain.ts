// The editor's explanations, for the lines of the result: what a pass wrote needs them most.

import { type Job, Slot } from "../engine/jobs";
import { aboutText } from "../engine/subjects";
import { workbench } from "../engine/workers";
import { listings } from "../state/listings";
import { type Side, selection } from "../state/selection";
import { helpCard, hideCard, meaningCard, showCard } from "./HelpCard";
import { tokenize } from "./tokens";

const REST_MS = 500;

const pointing = new Slot();
/** The token that the card on view is about. */
let explained: Element | undefined;

// The help reads Mesa's text, whichever form is on view.
const startOf = (side: Side, line: number) => listings.value[side].inMesaForm(line).start;
const sideText = (side: Side) => aboutText(side, listings.value[side].mesaText);

/** Where a token of a line on view stands in Mesa's text, if it does. */
function placeOf(side: Side, line: number, column: number, token: string): number | undefined {
  const listing = listings.value[side];
  const { text, start } = listing.inMesaForm(line);
  if (!listing.isPlain) return start + column;
  const word = token.replace(/^[A-Za-z_]\w*\.(?=\d+$)/, "%");
  const found = tokenize(text).find(({ from, to }) => text.slice(from, to) === word);
  // A number may be there by chance, as a part of something else.
  return found && found.className !== "token-number" ? start + found.from : undefined;
}

/** Explains what the pointer comes to rest on, or what a finger taps. */
export function followPointer(event: PointerEvent): void {
  const isTap = event.pointerType === "touch";
  pointing.stop();
  if (!isTap && explained === event.target) return;
  if (explained) hideCard();
  explained = undefined;
  if (event.buttons > 0) return;
  pointing.start((job) => job.pause(isTap ? 0 : REST_MS).then(() => explainAt(job, event)));
}

async function explainAt(job: Job, event: PointerEvent): Promise<void> {
  const token = (event.target as Element).closest("[class^=token-]");
  const { side, line } = token?.closest<HTMLElement>(".line")?.dataset ?? {};
  const code = token?.closest("code");
  if (!token || !code || (side !== "before" && side !== "after")) return;
  const before = new Range();
  before.setStart(code, 0);
  before.setEndBefore(token);
  const at = placeOf(side, Number(line), before.toString().length, token.textContent ?? "");
  if (at === undefined) return;
  const help = await job.ask(workbench, (api) => api.help(side, at + 1), sideText(side));
  if (!help || !token.isConnected) return;
  explained = token;
  showCard(helpCard(help), token.getBoundingClientRect());
}

export async function explainSelectedLine(): Promise<void> {
  if (!selection.value) return;
  const { side, line } = selection.value;
  const help = await workbench.ask(
    (api) => api.helpForLine(side, startOf(side, line)),
    sideText(side),
  );
  const shown = document.querySelector(`.line[data-side=${side}][data-line="${line}"] .text`);
  const card = help ? helpCard(help) : meaningCard("There is nothing to explain in this line.");
  if (shown) showCard(card, shown.getBoundingClientRect());
}
