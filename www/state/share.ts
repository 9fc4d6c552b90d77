// Links to the work, and frames that show it.

import { workbench } from "../engine/workers";
import type { SharedReply, Work } from "../wasm/workbench";
import { pageAddress } from "./embedding";
import { showLink } from "./history";
import { refresh } from "./results";
import { sharedWork } from "./selection";

/** Changing the address blocks the page, for 150 ms a megabyte. */
const LONGEST_ADDRESS = 100_000;

export async function makeLink(shared: Work): Promise<SharedReply> {
  const size = { bytes: shared.input.length };
  const made = await workbench.ask((api) => api.makeLink(shared, pageAddress), size);
  return made ?? { Err: "the code that makes links has stopped, or could not be fetched" };
}

/** Makes a link to the work on view, and puts it in the address bar. */
export async function share(): Promise<SharedReply> {
  await refresh();
  const shared = sharedWork.value;
  const made = await makeLink(shared);
  const link = "Ok" in made && made.Ok.link;
  if (link && link.length <= LONGEST_ADDRESS && shared === sharedWork.value) showLink(link);
  return made;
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
