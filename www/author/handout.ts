// Reads the draft as it changes, into the link that students get or the mistake that prevents it.

import { computed, signal } from "@preact/signals";
import { computedLater, type Job, startJob } from "../engine/jobs";
import { sourcesOfLesson } from "../engine/lessons";
import { workbench } from "../engine/workers";
import { pageAddress } from "../state/embedding";
import { notify } from "../ui/notices";
import { reserveClipboard } from "../ui/transfer";
import { count } from "../ui/words";
import type { Handout, MarkedMistake } from "../wasm/workbench";
import { type Draft, draft, opened } from "./drafts";

/** A line that is half typed is mostly a mistake, so reading waits for a pause. */
const PAUSE_MS = 300;

const LONGEST_IN_MAIL = 8_000;

const NO_REPLY: MarkedMistake = {
  line: 1,
  message:
    "the reader of lessons or the compiler stopped, or could not be loaded. Your draft is kept",
};

const markdown = computed(() => draft.value.markdown);

async function handOut(job: Job, text: string) {
  const sources = await job.wait(sourcesOfLesson(text));
  const reply =
    sources && (await job.ask(workbench, (api) => api.handOut(text, pageAddress, sources)));
  return reply ?? { Err: NO_REPLY };
}

interface Reading {
  of: Draft;
  /** Of the last version of this draft that had no mistake. */
  handout: Handout | undefined;
  mistake?: MarkedMistake;
}

let last: Reading | undefined;

const reading = computedLater(async (job) => {
  const [of, text] = [opened.value, markdown.value];
  const earlier = last?.of === of ? last : undefined;
  await job.pause(earlier ? PAUSE_MS : 0);
  const reply = await handOut(job, text);
  last =
    "Ok" in reply
      ? { of, handout: reply.Ok }
      : { of, handout: earlier?.handout, mistake: reply.Err };
  return last;
});

const current = computed(() => (reading.value?.of === opened.value ? reading.value : undefined));

export const handout = computed(() => current.value?.handout);
export const mistake = computed(() => current.value?.mistake);

/** Homework is graded by the teacher. Practice tells the student each answer. */
export const purpose = signal<"homework" | "practice">("homework");

export const linkOf = ({ link, linkWithAnswers }: Handout): string =>
  purpose.value === "homework" ? link : linkWithAnswers;

const ADVICE = {
  homework: "It has no answers, so keep this draft or its file to grade with.",
  practice: "It has the answers.",
};

export function copyLink(): void {
  const copy = reserveClipboard();
  startJob(async (job) => {
    const reply = await handOut(job, markdown.value);
    if ("Err" in reply) {
      notify(`No link was made: mend line ${reply.Err.line} first.`, { isError: true });
      return copy();
    }
    const link = linkOf(reply.Ok);
    const warning =
      link.length > LONGEST_IN_MAIL ? " Mail may cut it off, so put it on a page." : "";
    const advice = ADVICE[purpose.value] + warning;
    await copy(link, `Link copied, ${count(link.length)} characters. ${advice}`);
  });
}
