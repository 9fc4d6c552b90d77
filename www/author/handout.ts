// Reads the draft as it changes, into the link that students get or the mistake that prevents it.

import { computed, effect, signal } from "@preact/signals";
import { coalesce } from "../engine/coalesce";
import { helper } from "../engine/workers";
import { pageAddress } from "../state/embedding";
import { askToPersist } from "../state/storage";
import { notify } from "../ui/notices";
import { copy } from "../ui/transfer";
import { count } from "../ui/words";
import type { Handout, MarkedMistake } from "../wasm/workbench";
import { draft, opened } from "./drafts";

/** A line that is half typed is mostly a mistake, so reading waits for a pause. */
const PAUSE_MS = 300;

const LONGEST_IN_MAIL = 8_000;

const NO_REPLY: MarkedMistake = {
  line: 1,
  message: "the reader of lessons stopped, or could not be loaded. Your draft is kept",
};

/** Of the last version of this draft that had no mistake. */
export const handout = signal<Handout>();
export const mistake = signal<MarkedMistake>();

const markdown = computed(() => draft.value.markdown);

const read = coalesce(async () => {
  const asked = markdown.value;
  const reply = await helper.ask((api) => api.handOut(asked, pageAddress));
  if (asked !== markdown.value) return;
  if (reply && "Ok" in reply) handout.value = reply.Ok;
  mistake.value = reply && "Ok" in reply ? undefined : (reply?.Err ?? NO_REPLY);
});

export function followDraft(): void {
  opened.subscribe(() => {
    handout.value = mistake.value = undefined;
    void read();
  });
  effect(() => {
    if (draft.value.time > 0) askToPersist();
    const timer = setTimeout(read, PAUSE_MS);
    return () => clearTimeout(timer);
  });
}

export async function copyLink(): Promise<void> {
  const asked = markdown.value;
  await read();
  if (asked !== markdown.value) return copyLink();
  const link = handout.value?.link;
  if (mistake.value || !link) {
    return notify(`No link was made: mend line ${mistake.value?.line} first.`, { isError: true });
  }
  const isLong = link.length > LONGEST_IN_MAIL;
  const advice = isLong ? "Mail may cut it off, so put it on a page." : "Keep it to grade with.";
  await copy(link, `Link copied, ${count(link.length)} characters. ${advice}`);
}
