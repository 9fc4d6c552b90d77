// Only under `npm start`, which serves the page while it is still building. See scripts/live.mjs.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { setWork } from "../state/results";
import { work } from "../state/work";

type Jobs = Partial<Record<"glslang" | "rust", string>>;

export function BuildProgress(): JSX.Element | null {
  const jobs = useSignal<Jobs>({});
  useEffect(() => {
    import.meta.hot?.on("nirlab:progress", (next: Jobs) => {
      const hasGlslangArrived = jobs.value.glslang && !next.glslang;
      jobs.value = next;
      // The text is read again, in case it is GLSL that could not be compiled.
      if (hasGlslangArrived) setWork(work.value, "restored");
    });
    import.meta.hot?.send("nirlab:ask");
  }, []);
  const progress = Object.values(jobs.value).join(" ");
  return progress ? (
    <p class="banner note" role="status">
      {progress}
    </p>
  ) : null;
}
