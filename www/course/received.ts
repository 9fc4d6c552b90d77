// What came in the address: a lesson that someone has shared, or a student's hand-in.

import type { Job } from "../engine/jobs";
import { workbench } from "../engine/workers";
import { isGuest } from "../state/embedding";
import { openRecords } from "../state/records";
import type { HandIn } from "../wasm/workbench";
import type { CourseLesson } from "./lessons";
import { carryProgress } from "./versions";

/** It has one of these. */
interface Received {
  lesson?: CourseLesson;
  handIn?: HandIn;
  failure?: string;
}

export async function receive(job: Job, fragment: string): Promise<Received> {
  const reply = await job.ask(workbench, (api) => api.receive(fragment));
  if (!reply) return { failure: "its reader stopped, or could not be loaded" };
  if ("Err" in reply) return { failure: reply.Err };
  if ("handIn" in reply.Ok) return reply.Ok;
  const { lesson, markdown, fingerprint } = reply.Ok.homework;
  const homework = { ...lesson, markdown, name: fingerprint, fragment };
  // An embed stores nothing, so it has nothing to bring along.
  if (!isGuest) await job.wait(openRecords().then(() => carryProgress(homework)));
  return { lesson: homework };
}
