// Long lists draw only the rows in view.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SPARE_ROWS = 10;

export interface Viewport<T> {
  ref: RefObject<T | null>;
  width: number;
  left: number;
  /** The rows to draw: from `first` up to, and without, `end`. */
  first: number;
  end: number;
  /** Scrolls to a row, unless it is in view. */
  reveal: (row: number) => void;
}

export function useViewport<T extends HTMLElement>(rowHeight: number): Viewport<T> {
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

  const reveal = (row: number) => {
    const element = ref.current;
    if (!element || row < 0) return;
    const [top, { scrollTop, clientHeight }] = [row * rowHeight, element];
    const isInView = top >= scrollTop && top + rowHeight <= scrollTop + clientHeight;
    if (!isInView) element.scrollTop = top - clientHeight / 3;
  };
  const first = Math.max(0, Math.floor(box.top / rowHeight) - SPARE_ROWS);
  const end = Math.ceil((box.top + box.height) / rowHeight) + SPARE_ROWS;
  return { ref, width: box.width, left: box.left, first, end, reveal };
}
