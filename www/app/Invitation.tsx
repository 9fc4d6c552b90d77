import type { JSX } from "preact";
import { openExample } from "../state/examples";
import { reveal } from "../state/input";
import { openFiles, openText } from "../state/open";
import { isBlank } from "../state/work";
import { FileButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";

/** Stands in for the result while the editor is empty. */
export function Invitation(): JSX.Element {
  return (
    <div class="invitation">
      <h3>Paste some NIR, or a shader</h3>
      <p class="quiet">
        A dump, a few lines of one, a whole <code>NIR_DEBUG=print</code> log, or GLSL or WGSL. You
        can also drop a file anywhere on the page.
      </p>
      <WaysIn />
    </div>
  );
}

/** Beside an example: what the page is for, and how to bring one's own. */
export function Welcome(): JSX.Element {
  return (
    <section class="welcome" aria-label="Ways to start">
      <p>
        See what each pass of a GPU compiler does to a shader, and why. Change this one, or start
        with your own.
      </p>
      <WaysIn />
    </section>
  );
}

function WaysIn(): JSX.Element {
  const paste = () => {
    if (!isBlank.value) openText("", "made", "", "an empty editor");
    reveal({ from: 0, to: 0 });
  };
  const write = async () => {
    await openExample("30-shadertoy");
    reveal({ from: 0, to: 0 });
  };
  return (
    <div class="ways-in">
      <button type="button" class="button" onClick={paste}>
        <Icon name="copy" />
        Paste a dump
      </button>
      <FileButton icon="open" onPick={openFiles} multiple>
        Open a log
      </FileButton>
      <button type="button" class="button" onClick={write}>
        <Icon name="play" />
        Write a shader
      </button>
      <a class="button" href="?lesson">
        <Icon name="book" />
        Take the course
      </a>
    </div>
  );
}
