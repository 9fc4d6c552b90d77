import { setTimeout } from "node:timers/promises";

const PATIENCE_MS = 60_000;

/** Tries again until `attempt` gives something true, and gives that. */
export async function until(attempt, what) {
  let cause;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await setTimeout(100)) {
    try {
      const result = await attempt();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`waited in vain for ${what}`, { cause });
}
