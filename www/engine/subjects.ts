// The texts that questions to the workbench are about.

import { compileIfSource } from "./sources";
import type { Question } from "./supervisor";
import type { Purpose, TextName, WorkbenchApi } from "./workbenchWorker";

/** Source is compiled first, so that no other question waits for the compiler. */
export async function aboutInput(
  purpose: Purpose,
  input: string | Blob,
): Promise<Question<WorkbenchApi>> {
  const isText = typeof input === "string";
  const compiled = isText ? await compileIfSource(input) : undefined;
  return {
    subject: {
      name: purpose,
      content: compiled ?? input,
      send: (api) => api.load(purpose, input, compiled),
    },
    bytes: isText ? input.length : input.size,
  };
}

/** For the editor's help. */
export const aboutText = (name: TextName, text: string): Question<WorkbenchApi> => ({
  subject: { name, content: text, send: (api) => api.open(name, text) },
  bytes: text.length,
});
