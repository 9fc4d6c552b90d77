// The lessons are the files in ../lessons. The number in a file's name orders it, and the rest is its address.

import { computedLater } from "../engine/jobs";
import { workbench } from "../engine/workers";
import { embedHas, isAuthoring } from "../state/embedding";
import type { Lesson } from "../wasm/workbench";
import { faultInName } from "./names";

export interface CourseLesson extends Lesson {
  name: string;
  markdown: string;
  /** Of a lesson of the course: the number in its file's name. */
  number?: number;
  /** Of a lesson that is not part of the course: the fragment that holds it. Its name is its fingerprint. */
  fragment?: string;
}

const files = import.meta.glob<string>("../lessons/*.md", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Its `failures` say why lessons are missing. The editor of lessons and its preview never lead to it. */
export const course = computedLater(async () =>
  isAuthoring || embedHas("preview") ? undefined : readLessons(),
);

async function readLessons() {
  const [found, errors]: [CourseLesson[], Set<string>] = [[], new Set()];
  const taken: string[] = [];
  const inOrder = Object.entries(files).sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  for (const [path, markdown] of inOrder) {
    const name = path.replace(/^.*\/(\d+-)?|\.md$/g, "");
    const fault = faultInName(name, taken);
    taken.push(name);
    const reply = fault ? { Err: fault } : await workbench.ask((api) => api.readLesson(markdown));
    if (!reply) errors.add("The course could not be loaded. Check the connection, and reload.");
    else if ("Err" in reply) errors.add(`The lesson \`${name}\` has a mistake: ${reply.Err}.`);
    else
      found.push({ ...reply.Ok, name, markdown, number: Number(path.match(/(\d+)-[^/]*$/)?.[1]) });
  }
  return { lessons: found, failures: [...errors] };
}
