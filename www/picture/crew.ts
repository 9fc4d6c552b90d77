// The workers that paint. A light picture has only the workbench, and a heavy one gets a helper on each other core.

import type { Job } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import type { Purpose } from "../engine/workbenchWorker";
import { newWorkbench, RUNNER_FAILED, workbench } from "../engine/workers";
import type { Work } from "../wasm/nirlab";
import type { Scene, Strip, StripRequest } from "../wasm/workbench";

/** Each has a module and a shader of its own in memory. */
const MOST_HELPERS = 7;
/** Starting a helper takes a while, so none is called for a picture that is done sooner than this. */
const ALONE_MS = 250;
/** Helpers stay for the next edit, but no longer than this. */
const IDLE_MS = 15_000;
/** A strip should take about this long, so that a newer picture does not wait. */
const STRIP_MS = 15;
/** The interpreter draws so many rows together. */
const TILE = 8;

type Painter = typeof workbench;

const helpers = Array.from(
  { length: Math.min(MOST_HELPERS, (navigator.hardwareConcurrency || 1) - 1) },
  newWorkbench,
);
let dismissal: number | undefined;

export type Motif = Omit<StripRequest, "firstRow" | "endRow">;

/** Gets each strip as it comes, with the milliseconds that it took. */
export type OnStrip = (
  channels: Float32Array,
  strip: Strip,
  firstRow: number,
  millis: number,
) => void;

export class Crew {
  /** The helpers that have been asked to join, each with whether it then could. */
  readonly #hired = new Map<Painter, Promise<boolean>>();

  constructor(
    private readonly job: Job,
    private readonly asked: Work,
    private readonly inputs: string,
    private readonly purpose: Purpose = "runs",
  ) {}

  /** Gives the reason if there is no picture. */
  async start(painter = workbench): Promise<Scene | string> {
    const { job, asked, inputs } = this;
    const reply = await askRunner(
      job,
      this.purpose,
      asked,
      (it) => it.startPictures(asked, inputs),
      painter,
    );
    if (!reply) return RUNNER_FAILED;
    return "Err" in reply ? reply.Err : reply.Ok;
  }

  /** Each painter takes the next strip, until there are none. Gives the reason if one cannot be painted. */
  paint(motif: Motif, onStrip: OnStrip): Promise<string | undefined> {
    const rows = motif.size / motif.stride;
    let finish = (_failure: string | undefined) => {};
    let fail = (_error: unknown) => {};
    const done = new Promise<string | undefined>((...ends) => {
      [finish, fail] = ends;
    });
    let [nextRow, rowsLeft, spent] = [0, rows, 0];

    const takeStrips = async (painter: Painter) => {
      for (let height = TILE; nextRow < rows; ) {
        const [firstRow, endRow] = [nextRow, Math.min(rows, nextRow + height)];
        nextRow = endRow;
        let began = 0;
        const reply = await this.job.ask(painter, (api) => {
          began = performance.now();
          return api[this.purpose].paint({ ...motif, firstRow, endRow });
        });
        if (rowsLeft === 0) return;
        if (!reply || "Err" in reply) {
          [nextRow, rowsLeft] = [rows, 0];
          return finish(reply?.Err ?? RUNNER_FAILED);
        }
        const millis = performance.now() - began;
        onStrip(...reply.Ok, firstRow, millis);
        rowsLeft -= endRow - firstRow;
        if (rowsLeft === 0) return finish(undefined);
        height = millis < STRIP_MS ? 2 * height : Math.max(TILE, height / 2);
        spent += millis;
        if (spent > ALONE_MS && this.#hired.size === 0) {
          this.#hire();
          callHelpers();
        }
      }
    };
    // A helper that is still starting joins when it can, and nobody waits for it.
    const callHelpers = () => {
      for (const [helper, isReady] of this.#hired) {
        isReady.then((can) => (can ? takeStrips(helper) : undefined)).catch(fail);
      }
    };
    takeStrips(workbench).catch(fail);
    callHelpers();
    return this.job.wait(done);
  }

  #hire(): void {
    clearTimeout(dismissal);
    this.job.signal.addEventListener("abort", dismissSoon);
    for (const helper of helpers) {
      const isReady = this.start(helper).then((scene) => typeof scene !== "string");
      this.#hired.set(helper, isReady);
    }
  }
}

function dismissSoon(): void {
  clearTimeout(dismissal);
  dismissal = window.setTimeout(() => {
    for (const helper of helpers) helper.rest();
  }, IDLE_MS);
}
