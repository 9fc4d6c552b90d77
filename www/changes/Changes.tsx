import type { JSX } from "preact";
import { Inspector } from "../code/Inspector";
import { shownStep, titles } from "../state/listings";
import { lastGood } from "../state/results";
import { DiffView } from "./DiffView";
import { isUnified } from "./model";

export function Changes(): JSX.Element {
  const headings = isUnified.value ? oneHeading() : titles.value;
  return (
    <>
      {headings.length > 0 && (
        <div class="diff-titles">
          {headings.map((title) => (
            <span>{title}</span>
          ))}
        </div>
      )}
      <DiffView />
      <Inspector />
    </>
  );
}

/** One column needs a heading only to name a step, or the dumps that it compares. */
function oneHeading(): string[] {
  if (shownStep.value) return [`Before and after ${shownStep.value}`];
  return lastGood.value?.work.view.against === undefined ? [] : [titles.value.join("  →  ")];
}
