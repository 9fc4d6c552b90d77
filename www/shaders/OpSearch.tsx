import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useJob } from "../engine/jobs";
import { engine } from "../engine/workers";
import { choose, ensureLog, shaders, states } from "../state/log";

const TYPING_PAUSE_MS = 200;

/** Finds the steps at which an op first appears and first disappears. */
export function OpSearch(): JSX.Element {
  const [op, setOp] = useState("");
  const chain = states.value;
  const found = useJob(
    async (job) => {
      if (!op.trim()) return undefined;
      await job.pause(TYPING_PAUSE_MS);
      await ensureLog();
      const size = { bytes: 1 << 24 };
      return {
        op,
        chain,
        counts: await job.ask(engine, (api) => api.countOp(op.trim(), chain), size),
      };
    },
    [op, chain],
  );
  const counts = found?.op === op && found.chain === chain ? found.counts : undefined;

  const step = (position: number) => {
    const shader = chain[position] ?? 0;
    return (
      <button
        type="button"
        class="link name"
        onClick={() => choose({ shader, against: chain[position - 1] })}
      >
        {shaders.value?.shaders[shader]?.label ?? `dump ${shader + 1}`}
      </button>
    );
  };
  const appears = counts?.findIndex((count) => count > 0) ?? -1;
  const disappears =
    counts?.findIndex((count, position) => count === 0 && position > appears) ?? -1;
  return (
    <div class="search op-search">
      <input
        type="search"
        aria-label="Find an op"
        placeholder="Find where an op appears or disappears"
        value={op}
        onInput={({ currentTarget }) => setOp(currentTarget.value)}
      />
      <div aria-live="polite">
        {counts && appears < 0 && <p>No state of this shader has that op.</p>}
        {appears >= 0 && (
          <>
            <p>
              {appears === 0 ? "Already there at" : "First appears in"} {step(appears)}
            </p>
            <p>{disappears < 0 ? "It stays to the end." : <>Disappears in {step(disappears)}</>}</p>
          </>
        )}
      </div>
    </div>
  );
}
