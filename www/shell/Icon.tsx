import type { JSX } from "preact";

const PATHS = {
  close: "M4 4l8 8M12 4l-8 8",
  compare: "M2.5 3h11v10h-11zM8 3v10",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  down: "M4 6l4 4 4-4",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  fold: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3M2.5 8h11",
  grip: "M6 4h.01M10 4h.01M6 8h.01M10 8h.01M6 12h.01M10 12h.01",
  link: "M6.5 9.5l3-3M7 4.5l1-1a2.9 2.9 0 014.5 4.5l-1 1M9 11.5l-1 1a2.9 2.9 0 01-4.5-4.5l1-1",
  moon: "M13.5 9.5A5.7 5.7 0 016.5 2.5a5.7 5.7 0 107 7z",
  open: "M2 12.5v-9h4l1.5 2H14v7z",
  plus: "M8 3.5v9M3.5 8h9",
  sun: "M8 5.2a2.8 2.8 0 100 5.6 2.8 2.8 0 000-5.6M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  trash: "M3 4.5h10M6.5 4.5v-2h3v2M4.5 4.5l.5 9h6l.5-9",
  up: "M4 10l4-4 4 4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
