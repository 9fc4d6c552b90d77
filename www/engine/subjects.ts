// The texts that questions to the workbench are about.

import type { Remote } from "comlink";
import type { Runner } from "../wasm/workbench";
import type { Job } from "./jobs";
import { compileIfSource } from "./sources";
import type { Question } from "./supervisor";
import type { Purpose, TextName, WorkbenchApi } from "./workbenchWorker";
import { workbench } from "./workers";

/** Source is compiled first, so that no other question waits for the compiler. */
export async function askRunner<Reply>(
  job: Job,
  purpose: Purpose,
  { input, definitions = "" }: { input: string | Blob; definitions?: string | undefined },
  request: (runner: Remote<Runner>) => Reply,
  worker = workbench,
): Promise<Awaited<Reply> | undefined> {
  const isText = typeof input === "string";
  const compiled = isText ? await compileIfSource(input) : undefined;
  const send = (api: Remote<WorkbenchApi>) => api.load(purpose, input, definitions, compiled);
  return job.ask(worker, (api) => request(api[purpose]), {
    subject: { name: purpose, content: [compiled ?? input, definitions], send },
    bytes: isText ? input.length : input.size,
  });
}

/** For the editor's help. */
export const aboutText = (name: TextName, text: string): Question<WorkbenchApi> => ({
  subject: { name, content: [text], send: (api) => api.open(name, text) },
  bytes: text.length,
});
