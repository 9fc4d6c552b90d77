import type { JSX } from "preact";
import { useJob } from "../engine/jobs";
import { workbench } from "../engine/workers";
import type { Side } from "../state/selection";
import type { RunSide } from "../wasm/workbench";
import { format } from "./running";

/** The run is repeated to find them, so they wait until the stepping pauses. */
const PAUSE_MS = 60;

interface Props {
  side: Side;
  ran: RunSide;
  steps: number;
}

/** The value of the last step in each lane of the subgroup. */
export function Lanes({ side, ran, steps }: Props): JSX.Element | null {
  const as = format.value;
  const about = `${steps} ${as}`;
  const found = useJob(
    async (job) => {
      await job.pause(PAUSE_MS);
      const lanes = await job.ask(workbench, (api) => api.runs.lanes(side === "after", steps, as));
      return { lanes, about };
    },
    [ran, about],
  );

  const { lanes = [], about: answered } = found ?? {};
  if (lanes.length < 2) return null;
  const active = lanes.filter(({ value }) => value !== undefined).length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="lanes" aria-label={`Lanes ${side}`} aria-busy={answered !== about} tabIndex={0}>
      <p class="quiet">
        {active} of {lanes.length} lanes active
      </p>
      <ol>
        {lanes.map(({ value, isFollowed }, lane) => (
          <li class={value === undefined ? "inactive" : ""} aria-current={isFollowed}>
            <small>{lane}</small>
            <code>{value === undefined ? "off" : value || "on"}</code>
          </li>
        ))}
      </ol>
    </section>
  );
}
