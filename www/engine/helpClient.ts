// Talks to the worker that helps the editor, draws the graph and grades the course.

import type { Remote } from "comlink";
import type { HelpApi, Source } from "./helpWorker";
import { sideWorker } from "./sideWorker";

const ask = sideWorker<HelpApi>(
  () => new Worker(new URL("./helpWorker.ts", import.meta.url), { type: "module" }),
);

/** Gives nothing if the worker fails. `about` is the text that the question is about. */
export function askHelp<Reply>(
  question: (api: Remote<HelpApi>) => Reply,
  about?: [Source, string],
): Promise<Awaited<Reply> | undefined> {
  return ask(
    question,
    about && { name: about[0], text: about[1], send: (api) => api.open(...about) },
  );
}
