import type { Job } from "../engine/jobs";
import { compiledOf } from "../engine/sources";
import { workbench } from "../engine/workers";
import type { GraphsReply, NodeSizes } from "../wasm/workbench";
import { lastGood } from "./results";

export const GRAPH_ENGINE_FAILED = "its engine could not be loaded, or has stopped";

/** The control-flow graphs of the result on view. */
export async function askForGraphs(job: Job, sizes?: NodeSizes): Promise<GraphsReply> {
  if (!lastGood.value) return { Err: "there is no result to draw" };
  const { input, steps, view } = lastGood.value.work;
  const graphs = await job.ask(
    workbench,
    (api) => api.graphs(input, { steps, view }, compiledOf(input), sizes),
    { bytes: input.length },
  );
  return graphs ?? { Err: GRAPH_ENGINE_FAILED };
}
