// A diff opens on its first changed instruction, and follows that until someone scrolls.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { lastGood } from "../state/results";
import { activePasses } from "../state/steps";
import type { Heights } from "../ui/useViewport";
import { openingRow, rows } from "./model";

/** A change that starts within this part of the view is in sight without scrolling. */
const NEAR_THE_TOP = 0.2;

/** Returns the function that stops the following, as scrolling does. */
export function useOpening(view: RefObject<HTMLElement | null>, heights: Heights, height: number) {
  const { work, opening } = lastGood.value ?? {};
  const { shader, against, step = -1, form } = work?.view ?? {};
  const passes = work && [activePasses(work.steps), work.steps[step]?.part];
  const subject = JSON.stringify([opening, shader, against, step, form, passes]);
  const last = useRef({ subject: "", scrollTop: 0 });

  useLayoutEffect(() => {
    const element = view.current;
    if (!element || height === 0) return;
    // Where the rows have shrunk, the browser has had to scroll back.
    const expected = Math.min(last.current.scrollTop, element.scrollHeight - element.clientHeight);
    const hasMoved = !(Math.abs(element.scrollTop - expected) < 2);
    if (subject === last.current.subject && hasMoved) return;
    // It is shown with the row above it, which may be its caption, and with the one above that.
    const row = openingRow.value - (rows.value.at(openingRow.value - 1)?.caption ? 2 : 1);
    const top = heights.topOf(Math.max(0, row));
    element.scrollTop = top < NEAR_THE_TOP * height ? 0 : top;
    last.current = { subject, scrollTop: element.scrollTop };
  }, [subject, heights, height]);

  return () => {
    last.current.scrollTop = Number.NaN;
  };
}
