import type { JSX } from "preact";

const PATHS = {
  arrowDown: "M8 3v10M4.5 9.5L8 13l3.5-3.5",
  arrowUp: "M8 13V3M4.5 6.5L8 3l3.5 3.5",
  bars: "M3.5 2.5v7M8 5v8.5M12.5 2.5v4M12.5 10v3.5",
  book: "M8 4.5c-1.3-1.2-3.3-1.6-6-1.4v9c2.7-.2 4.7.2 6 1.4 1.3-1.2 3.3-1.6 6-1.4v-9c-2.7-.2-4.7.2-6 1.4v9",
  check: "M3 8.5l3.5 3.5L13 4.5",
  clock: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8M8 4.8V8l2.2 1.5",
  close: "M4 4l8 8M12 4l-8 8",
  compare: "M2.5 3h11v10h-11zM8 3v10",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  figure: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6h.01",
  flag: "M3.5 14V2.5h9l-2 3.2 2 3.3h-9",
  fold: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3M2.5 8h11",
  grip: "M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01",
  help: "M8 1.8a6.2 6.2 0 100 12.4A6.2 6.2 0 008 1.8M6.2 6.4a1.8 1.8 0 112.7 1.6c-.6.3-.9.7-.9 1.2M8 11.3h.01",
  left: "M10 4L6 8l4 4",
  link: "M6.5 9.5l3-3M7 4.5l1-1a2.9 2.9 0 014.5 4.5l-1 1M9 11.5l-1 1a2.9 2.9 0 01-4.5-4.5l1-1",
  minus: "M3.5 8h9",
  moon: "M13.5 9.5A5.7 5.7 0 016.5 2.5a5.7 5.7 0 107 7z",
  more: "M3.5 8h.01M8 8h.01M12.5 8h.01",
  open: "M2 12.5v-9h4l1.5 2H14v7z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pin: "M6 2.5h4M6.5 2.5v4L4.5 9.5h7l-2-3v-4M8 9.5V14",
  play: "M4.5 3v10l8.5-5z",
  plus: "M8 3.5v9M3.5 8h9",
  present: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  right: "M6 4l4 4-4 4",
  rows: "M2.5 3h11v10h-11zM2.5 8h11",
  scissors:
    "M4 2.7a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6M4 9.7a1.8 1.8 0 100 3.6 1.8 1.8 0 000-3.6M5.5 5.6l8 6.4M5.5 10.4l8-6.4",
  stop: "M4 4h8v8H4z",
  sun: "M8 5.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  up: "M4 10l4-4 4 4",
  warning: "M8 2.2l6.3 11H1.7zM8 6.5v3M8 11.4h.01",
  wrap: "M2.5 4h11M2.5 8H11a2.2 2.2 0 010 4.4H7.5M9 10.7l-1.7 1.7L9 14.1M2.5 12.4h2.2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
