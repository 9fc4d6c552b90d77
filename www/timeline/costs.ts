// What each state costs. That takes a run of it, so only those in sight are asked for.

import { useMemo, useState } from "preact/hooks";
import { useJob } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { log } from "../state/log";
import { lastGood } from "../state/results";
import type { Cost } from "../wasm/workbench";
import type { Moments } from "./moments";

/** The result, and the typing that led to it, come first. */
const PAUSE_MS = 150;

/** By the positions of the states. They arrive one by one. */
export function useCosts(moments: Moments, positions: number[]): ReadonlyMap<number, Cost> {
  const { input = "", steps = [], runInputs = "", definitions = "" } = lastGood.value?.work ?? {};
  const settings = JSON.stringify(steps.map(({ pass, on, options }) => [pass, on, options]));
  const origin = moments.at(0)?.request()?.view.shader;
  const known = useMemo(
    () => new Map<number, Cost>(),
    [input, settings, runInputs, definitions, origin, moments.isLog],
  );
  const [, setCount] = useState(0);
  useJob(
    async (job) => {
      await job.pause(PAUSE_MS);
      for (const position of positions) {
        const request = !known.has(position) && moments.at(position)?.request();
        if (!request) continue;
        const cost = await askRunner(job, "runs", { input, definitions }, (runner) =>
          runner.cost(request, runInputs || "{}"),
        );
        if (cost && "Ok" in cost) known.set(position, cost.Ok);
        setCount((count) => count + 1);
      }
    },
    [known, positions.join(), log.value],
  );
  return known;
}
