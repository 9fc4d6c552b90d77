/** Has the whole site stored for offline use. It is for when the first screen no longer needs the network. */
export async function keepOffline(): Promise<void> {
  try {
    if (import.meta.env.PROD) await navigator.serviceWorker.register("./service-worker.js");
  } catch {
    // Plain HTTP, a private window or a sandboxed frame: the page works on, but only online.
  }
}
