// Handing text to the clipboard, or as a file.

import { type Notice, notify } from "./notices";

export async function copy(
  text: string,
  success: string,
  details: Omit<Notice, "message"> = {},
): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(success, details);
  } catch {
    notify("The browser denied the clipboard. Copy it from here:", { text });
  }
}

export function download(content: string | Blob, name: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
