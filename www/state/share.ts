// Getting work out of the page.

import { computed } from "@preact/signals";
import { askAside, catalog } from "../engine/client";
import type { Work } from "../wasm/nirlab";
import { openDialog } from "./dialogs";
import { pageAddress } from "./embedding";
import { showLink } from "./history";
import { type Notice, notify } from "./notices";
import { refresh } from "./results";
import { selectedLines } from "./selection";
import { work } from "./work";

/** Changing the address blocks the page, for 150 ms a megabyte. */
const LONGEST_ADDRESS = 100_000;

/** A longer link is cut off by mail and by many trackers. */
const isLong = (link: string) => link.length > (catalog.value?.maxLinkLength ?? link.length);

/** The work, with the lines that are selected. */
export const sharedWork = computed<Work>(() => {
  const range = selectedLines.value;
  const lines = range && { isAfter: range.side === "after", first: range.first, last: range.last };
  return { ...work.value, lines };
});

/** The engine must have answered about this work's input. */
export function makeLink(shared: Work) {
  return askAside((api) => api.link(shared, pageAddress), shared.input.length);
}

export async function share(): Promise<void> {
  await refresh();
  const result = await makeLink(sharedWork.value);
  if (!result) return;
  if ("Err" in result) return notify(`No link was made: ${result.Err}.`, { isError: true });
  if (result.Ok.length <= LONGEST_ADDRESS) showLink(result.Ok);
  const copied = `Link copied, ${result.Ok.length.toLocaleString("en")} characters.`;
  if (!isLong(result.Ok)) return copy(result.Ok, copied);
  const action = { label: "Reduce or save as a file", run: () => openDialog("report") };
  await copy(result.Ok, `${copied} That is too long for a tracker.`, { action });
}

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

export function download(text: string, name: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
