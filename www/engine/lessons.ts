// The course has no compiler, so each question about a lesson brings the compiled sources along.

import type { Sources } from "../wasm/workbench";
import { compileIfSource } from "./sources";
import { workbench } from "./workers";

/** Those of the texts that are source, each with what it compiles to. */
export async function compileAll(texts: string[]): Promise<Sources> {
  const sources: Sources = [];
  for (const text of new Set(texts)) {
    const compiled = await compileIfSource(text);
    if (compiled) sources.push([text, compiled]);
  }
  return sources;
}

/** An edit to a lesson seldom changes its shaders. */
let known = new Map<string, Sources[number][1]>();

/** Gives nothing if the compiler cannot be run. */
export async function sourcesOfLesson(markdown: string): Promise<Sources | undefined> {
  const texts = (await workbench.ask((api) => api.sourcesOfLesson(markdown))) ?? [];
  const kept = [...known].filter(([text]) => texts.includes(text));
  const sources = [...kept, ...(await compileAll(texts.filter((text) => !known.has(text))))];
  known = new Map(sources);
  return sources.length === texts.length ? sources : undefined;
}
