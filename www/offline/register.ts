import { effect } from "@preact/signals";
import { answered } from "../state/results";

/** Has the whole site stored for offline use, once the first screen no longer needs the network. */
export function keepOffline(): void {
  let isRegistered = !import.meta.env.PROD;
  effect(() => {
    if (isRegistered || !answered.value) return;
    isRegistered = true;
    void register();
  });
}

async function register(): Promise<void> {
  try {
    await navigator.serviceWorker.register("./service-worker.js");
  } catch {
    // Plain HTTP, a private window or a sandboxed frame: the page works on, but only online.
  }
}
