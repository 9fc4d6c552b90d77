import { compiledOf } from "../engine/sources";
import { helper } from "../engine/workers";
import type { Graphs, NodeSizes } from "../wasm/workbench";
import { lastGood } from "./results";

export const GRAPH_ENGINE_FAILED = "its engine could not be loaded, or has stopped";

/** The control-flow graphs of the result on view. */
export async function askForGraphs(sizes?: NodeSizes): Promise<{ Ok: Graphs } | { Err: string }> {
  if (!lastGood.value) return { Err: "there is no result to draw" };
  const { input, steps, view } = lastGood.value.work;
  const graphs = await helper.ask(
    (api) => api.graphs(input, { steps, view }, compiledOf(input), sizes),
    { bytes: input.length },
  );
  return graphs ?? { Err: GRAPH_ENGINE_FAILED };
}
