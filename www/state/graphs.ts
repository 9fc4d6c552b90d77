// Asks for the analyses of the result on view.

import type { Remote } from "comlink";
import type { Job } from "../engine/jobs";
import { compiledOf } from "../engine/sources";
import type { WorkbenchApi } from "../engine/workbenchWorker";
import { workbench } from "../engine/workers";
import type { Compiled, GraphsReply, LiveReply, NodeSizes, Request } from "../wasm/workbench";
import { lastGood } from "./results";
import type { Side } from "./selection";

export const GRAPH_ENGINE_FAILED = "its engine could not be loaded, or has stopped";

type Question<Reply> = (
  api: Remote<WorkbenchApi>,
  ...result: [input: string, request: Request, compiled: Compiled | undefined]
) => Reply;

async function askAboutResult<Reply>(
  job: Job,
  question: Question<Reply>,
): Promise<Awaited<Reply> | { Err: string }> {
  if (!lastGood.value) return { Err: "there is no result to draw" };
  const { input, steps, view } = lastGood.value.work;
  const reply = await job.ask(
    workbench,
    (api) => question(api, input, { steps, view }, compiledOf(input)),
    { bytes: input.length },
  );
  return reply ?? { Err: GRAPH_ENGINE_FAILED };
}

export const askForGraphs = (job: Job, sizes?: NodeSizes): Promise<GraphsReply> =>
  askAboutResult(job, (api, ...result) => api.graphs(...result, sizes));

export const askForLiveRanges = (job: Job, side: Side): Promise<LiveReply> =>
  askAboutResult(job, (api, ...result) => api.liveListing(...result, side === "after"));
