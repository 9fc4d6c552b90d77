// Long lists draw only the rows in view.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SPARE_ROWS = 10;

/** Where the rows of a list are, in pixels. */
export interface Heights {
  /** It also takes the number of rows, and then gives the height of them all. */
  topOf: (row: number) => number;
  rowAt: (y: number) => number;
}

export const evenHeights = (height: number): Heights => ({
  topOf: (row) => row * height,
  rowAt: (y) => Math.floor(y / height),
});

export function unevenHeights(rows: number, heightOf: (row: number) => number): Heights {
  const tops = new Uint32Array(rows + 1);
  const topOf = (row: number) => tops[Math.min(row, rows)] ?? 0;
  for (let row = 0; row < rows; row++) tops[row + 1] = topOf(row) + heightOf(row);
  const rowAt = (y: number) => {
    let [low, high] = [0, rows];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (topOf(middle) <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  return { topOf, rowAt };
}

export interface Viewport<T> {
  ref: RefObject<T | null>;
  width: number;
  height: number;
  left: number;
  /** The rows to draw: from `first` up to, and without, `end`. */
  first: number;
  end: number;
  /** Scrolls to a row, or to as much of a stretch as fits, unless it is in view. */
  reveal: (row: number, last?: number) => void;
}

export function useViewport<T extends HTMLElement>({ topOf, rowAt }: Heights): Viewport<T> {
  const ref = useRef<T>(null);
  const [box, setBox] = useState({ top: 0, left: 0, width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => {
      const {
        scrollTop: top,
        scrollLeft: left,
        clientWidth: width,
        clientHeight: height,
      } = element;
      setBox({ top, left, width, height });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, []);

  const reveal = (row: number, last = row) => {
    const element = ref.current;
    if (!element || row < 0) return;
    const { scrollTop, clientHeight } = element;
    const [top, bottom] = [topOf(row), topOf(last + 1)];
    const isInView = top >= scrollTop && bottom <= scrollTop + clientHeight;
    if (!isInView) element.scrollTop = top - Math.max(0, clientHeight - (bottom - top)) / 3;
  };
  const first = Math.max(0, rowAt(box.top) - SPARE_ROWS);
  const end = rowAt(box.top + box.height) + 1 + SPARE_ROWS;
  return { ref, width: box.width, height: box.height, left: box.left, first, end, reveal };
}
