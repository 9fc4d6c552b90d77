import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/workers";
import { choose, ensureLog, shaders } from "../state/log";
import { states } from "./states";

const TYPING_PAUSE_MS = 200;

/** Finds the steps at which an op first appears and first disappears. */
export function OpSearch(): JSX.Element {
  const [op, setOp] = useState("");
  const [counts, setCounts] = useState<number[]>();
  const chain = states.value;
  useEffect(() => {
    setCounts(undefined);
    const name = op.trim();
    if (!name) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      await ensureLog();
      const found = await engine.ask((api) => api.countOp(name, chain), { bytes: 1 << 24 });
      if (isCurrent && found) setCounts([...found]);
    }, TYPING_PAUSE_MS);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [op, chain]);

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
