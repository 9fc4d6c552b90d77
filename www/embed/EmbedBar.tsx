import type { JSX } from "preact";
import { useJob } from "../engine/jobs";
import logo from "../logo.svg";
import { showsInput, toggle } from "../state/appearance";
import { pageAddress } from "../state/embedding";
import { answered, setWork } from "../state/results";
import { makeLink } from "../state/share";
import { firstWork } from "../state/startup";
import { work } from "../state/work";
import "./embed.css";

const LINK_DELAY_MS = 200;

/** Stands in for the top bar in an embed. */
export function EmbedBar(): JSX.Element {
  const shown = answered.value?.work;
  const made = useJob(
    (job) => job.pause(LINK_DELAY_MS).then(() => shown && makeLink(shown)),
    [shown],
  );
  const link = made && "Ok" in made ? made.Ok.link : pageAddress + location.hash;
  return (
    <header class="top-bar embed-bar">
      <img src={logo} alt="" width="18" height="18" />
      <h1>nirlab</h1>
      <span class="spacer" />
      <button
        type="button"
        class="button wide-only"
        aria-pressed={showsInput.value}
        onClick={() => toggle(showsInput)}
      >
        Edit the input
      </button>
      <button
        type="button"
        class="button"
        disabled={!firstWork || firstWork === work.value}
        onClick={() => firstWork && setWork(firstWork, "restored")}
      >
        Reset
      </button>
      <a class="button" href={link} target="_blank" rel="noopener">
        Open in nirlab ↗
      </a>
    </header>
  );
}
