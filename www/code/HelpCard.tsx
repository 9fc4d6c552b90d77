import { type JSX, render } from "preact";
import { Message } from "../ui/Message";
import type { Help } from "../wasm/workbench";
import { Code } from "./Code";
import "./help.css";

function HelpCard({ title, meaning, facts }: Help): JSX.Element {
  return (
    <>
      <div class="help-title">
        <Code text={title} />
      </div>
      <p>
        <Message text={meaning} />
      </p>
      {facts.length > 0 && (
        <dl>
          {facts.map(([name, fact]) => [
            <dt>{name}</dt>,
            <dd>
              <Message text={fact} />
            </dd>,
          ])}
        </dl>
      )}
    </>
  );
}

function element(className: string, content: JSX.Element): HTMLElement {
  const host = Object.assign(document.createElement("div"), { className });
  render(content, host);
  return host;
}

export const helpCard = (help: Help): HTMLElement => element("help-card", <HelpCard {...help} />);

export const meaningCard = (text: string): HTMLElement =>
  element(
    "help-card",
    <p>
      <Message text={text} />
    </p>,
  );

const MARGIN = 8;

const floating = Object.assign(document.createElement("div"), {
  className: "floating-help",
  role: "status",
});
document.querySelector("main")?.append(floating);

/** Shows a card below a place on the screen, or above if there is no room, until the next action. */
export function showCard(card: HTMLElement, place: Pick<DOMRect, "left" | "top" | "bottom">): void {
  floating.replaceChildren(card);
  const { width, height } = card.getBoundingClientRect();
  const fitsBelow = place.bottom + height + MARGIN < innerHeight;
  floating.style.left = `${Math.max(MARGIN, Math.min(place.left, innerWidth - width - MARGIN))}px`;
  floating.style.top = `${fitsBelow ? place.bottom : Math.max(0, place.top - height)}px`;
}

export function hideCard(): void {
  floating.replaceChildren();
}

for (const type of ["keydown", "pointerdown", "wheel"]) {
  addEventListener(type, hideCard, { capture: true, passive: true });
}
