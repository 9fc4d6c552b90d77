/**
 * Runs `task` on each call, one run at a time. Calls made meanwhile become one next run, so a request
 * that is stale is never sent. The promise resolves when nothing is left to do.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isWanted = false;
  const catchUp = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= Promise.resolve().then(catchUp);
    return running;
  };
}
