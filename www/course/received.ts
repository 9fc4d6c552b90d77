// What came in the address: a lesson that someone has shared, or a student's hand-in.

import { signal } from "@preact/signals";
import { helper } from "../engine/workers";
import type { HandIn } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";

/** It has one of these, and is missing until the link has been read. */
export const received = signal<{ lesson?: CourseLesson; handIn?: HandIn; failure?: string }>();

const NO_REPLY = "its reader stopped, or could not be loaded";

let wanted = "";

/** What came before stays on view meanwhile, so that a preview does not flicker. */
export async function receive(fragment: string): Promise<void> {
  wanted = fragment;
  if (!fragment) {
    received.value = undefined;
    return;
  }
  const reply = await helper.ask((api) => api.receive(fragment));
  if (fragment !== wanted) return;
  if (!reply || "Err" in reply) {
    received.value = { failure: reply?.Err ?? NO_REPLY };
  } else if ("handIn" in reply.Ok) {
    received.value = reply.Ok;
  } else {
    const { lesson, markdown, fingerprint } = reply.Ok.homework;
    received.value = { lesson: { ...lesson, markdown, name: fingerprint, fragment } };
  }
}
