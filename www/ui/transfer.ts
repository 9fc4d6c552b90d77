// Handing text to the clipboard, or as a file.

import { notify } from "./notices";

/** Fills the clipboard once, and says so. Without a text, it leaves the clipboard as it is. */
export type Reservation = (text?: string, success?: string) => Promise<void>;

/** Safari lets only a click or a key write to the clipboard. So that reserves it, for a text that is not made yet. */
export function reserveClipboard(): Reservation {
  let [fill, release] = [(_: Blob) => {}, () => {}];
  const content = new Promise<Blob>((resolve, reject) => {
    [fill, release] = [resolve, reject];
  });
  const write = async () =>
    navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
  const writing = Promise.allSettled([write(), content]);
  return async (text, success = "Copied.") => {
    if (text === undefined) return release();
    fill(new Blob([text], { type: "text/plain" }));
    const [{ status }] = await writing;
    if (status === "fulfilled") notify(success);
    else notify("The browser denied the clipboard. Copy it from here:", { text });
  };
}

export const copy = (text: string, success: string): Promise<void> =>
  reserveClipboard()(text, success);

export function download(content: string | Blob, name: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // Safari reads the file only once the visitor has allowed the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
