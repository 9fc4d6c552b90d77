// Getting work out of the page.

import { ask } from "../engine/client";
import type { Work } from "../wasm/nirlab";
import { pageAddress } from "./embedding";
import { showLink } from "./history";
import { notify } from "./notices";
import { refresh } from "./results";
import { work } from "./work";

/** The engine must have answered about this work's input. */
export function makeLink(shared: Work) {
  return ask((api) => api.link(shared, pageAddress), shared.input.length);
}

export async function share(): Promise<void> {
  await refresh();
  const result = await makeLink(work.value);
  if (!result) return;
  if ("Err" in result) return notify(`No link was made: ${result.Err}.`, { isError: true });
  showLink(result.Ok);
  await copy(result.Ok, `Link copied, ${result.Ok.length.toLocaleString("en")} characters.`);
}

export async function copy(text: string, success: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify(success);
  } catch {
    notify("The browser denied the clipboard. Copy it from here:", { text });
  }
}

export function download(text: string, name: string, type = "text/plain"): void {
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
