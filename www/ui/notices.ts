import { signal } from "@preact/signals";

export interface Notice {
  message: string;
  /** An error stays until it is dismissed. */
  isError?: boolean;
  action?: { label: string; run: () => void };
  /** Text to copy by hand, when the clipboard is denied. */
  text?: string;
}

const LIFETIME_MS = 6000;

export const notice = signal<Notice>();

export function notify(message: string, details: Omit<Notice, "message"> = {}): void {
  const shown = { message, ...details };
  notice.value = shown;
  if (details.isError || details.text) return;
  setTimeout(() => {
    if (notice.value === shown) notice.value = undefined;
  }, LIFETIME_MS);
}
