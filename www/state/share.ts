// Getting work out of the page.

import { ask } from "../engine/client";
import { showLink } from "./history";
import { notify } from "./notices";
import { refresh } from "./results";
import { work } from "./work";

export async function share(): Promise<void> {
  await refresh();
  const shared = work.value;
  const result = await ask((api) => api.link(shared, location.href), shared.input.length);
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

export function download(text: string, name: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
