// Finds and opens examples.

import { notify } from "../ui/notices";
import type { Example } from "./exampleFiles";
import { openText } from "./open";

export async function findExample(name: string): Promise<Example | undefined> {
  const files = await import("./exampleFiles").catch(() => undefined);
  return files?.EXAMPLES.find((example) => example.name === name);
}

export async function openExample(name: string): Promise<void> {
  const example = await findExample(name);
  if (example) openText(example.text, "copy", example.title, "the example");
  else notify("The example could not be fetched.", { isError: true });
}
