// Asks for the analyses of the result on view.

import type { Job } from "../engine/jobs";
import { compiledOf } from "../engine/sources";
import { workbench } from "../engine/workers";
import type { GraphsReply, LiveReply, NodeSizes } from "../wasm/workbench";
import { lastGood } from "./results";
import type { Side } from "./selection";

export const GRAPH_ENGINE_FAILED = "its engine could not be loaded, or has stopped";
const NO_RESULT = { Err: "there is no result to draw" };

export async function askForGraphs(job: Job, sizes?: NodeSizes): Promise<GraphsReply> {
  if (!lastGood.value) return NO_RESULT;
  const { input, steps, view } = lastGood.value.work;
  const graphs = await job.ask(
    workbench,
    (api) => api.graphs(input, { steps, view }, compiledOf(input), sizes),
    { bytes: input.length },
  );
  return graphs ?? { Err: GRAPH_ENGINE_FAILED };
}

export async function askForLiveRanges(job: Job, side: Side): Promise<LiveReply> {
  if (!lastGood.value) return NO_RESULT;
  const { input, steps, view } = lastGood.value.work;
  const listing = await job.ask(
    workbench,
    (api) => api.liveListing(input, { steps, view }, compiledOf(input), side === "after"),
    { bytes: input.length },
  );
  return listing ?? { Err: GRAPH_ENGINE_FAILED };
}
