// Links to the work, and frames that show it.

import { catalog, engine, helper } from "../engine/workers";
import { notify } from "../ui/notices";
import { copy } from "../ui/transfer";
import { count } from "../ui/words";
import type { Work } from "../wasm/nirlab";
import { openDialog } from "./dialogs";
import { pageAddress } from "./embedding";
import { showLink } from "./history";
import { refresh } from "./results";
import { sharedWork } from "./selection";

/** Changing the address blocks the page, for 150 ms a megabyte. */
const LONGEST_ADDRESS = 100_000;

/** A longer link is cut off by mail and by many trackers. */
const isLong = (link: string) => link.length > (catalog.value?.maxLinkLength ?? link.length);

/** The engine must have answered about this work's input. */
export async function makeLink(shared: Work): Promise<{ Ok: string } | { Err: string }> {
  const size = { bytes: shared.input.length };
  const part = await engine.ask((api) => api.sharedPart(shared.view), size);
  const linked = part && { ...shared, input: part[0], view: part[1] };
  const link = linked && (await helper.ask((api) => api.makeLink(linked, pageAddress), size));
  return link ?? { Err: "the code that makes links has stopped, or could not be fetched" };
}

export async function share(): Promise<void> {
  await refresh();
  const shared = sharedWork.value;
  const result = await makeLink(shared);
  if ("Err" in result) return notify(`No link was made: ${result.Err}.`, { isError: true });
  if (result.Ok.length <= LONGEST_ADDRESS && shared === sharedWork.value) showLink(result.Ok);
  const copied = `Link copied, ${count(result.Ok.length)} characters.`;
  if (!isLong(result.Ok)) return copy(result.Ok, copied);
  const action = { label: "Reduce or save as a file", run: () => openDialog("report") };
  await copy(result.Ok, `${copied} That is too long for a tracker.`, { action });
}

/** The HTML that shows an address within another page. */
export function frameFor(src: string, title: string, height: number): string {
  const attributes = {
    src,
    title,
    width: "100%",
    height: String(height),
    allow: "clipboard-write",
  };
  return Object.assign(document.createElement("iframe"), attributes).outerHTML;
}
