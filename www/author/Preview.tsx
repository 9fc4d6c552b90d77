import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isDark } from "../state/appearance";
import { Message } from "../ui/Message";
import { Segments } from "../ui/Segments";
import { counted, sentence } from "../ui/words";
import { handout, linkOf, mistake, purpose } from "./handout";

interface Props {
  caretLine: number;
  onReveal: (line: number) => void;
}

/** The step that the caret is in, as a student gets it. */
export function Preview({ caretLine, onReveal }: Props): JSX.Element {
  const [ready, found] = [handout.value, mistake.value];
  const step = Math.max(1, ready?.stepLines.filter((line) => line <= caretLine).length ?? 0);
  const theme = isDark.value ? "dark" : "light";
  const address = ready && linkOf(ready).replace("#", `&step=${step}&embed=preview,${theme}#`);
  return (
    <section class="panel draft-preview" aria-label="Preview">
      <header class="panel-bar">
        <h2 class="wide-only">Preview</h2>
        <Segments state={purpose} labels={{ homework: "Homework", practice: "Practice" }} />
        {ready && !found && (
          <>
            <span class="quiet wide-only">
              {counted(ready.stepLines.length, "step")}, {ready.tasks} to grade
            </span>
            <span class="spacer" />
            <a class="button" href={linkOf(ready)} target="_blank" rel="noopener">
              Open as a student ↗
            </a>
          </>
        )}
        {ready && found && <span class="quiet">as it was before the mistake</span>}
      </header>
      <div class="preview-stage">
        {address && <Frame key={theme} address={address} isStale={!!found} />}
        <div role="status">
          {found && (
            <p class="mistake error">
              <button type="button" class="link" onClick={() => onReveal(found.line)}>
                Line {found.line}
              </button>
              <span>
                <Message text={sentence(found.message)} />
              </span>
            </p>
          )}
        </div>
      </div>
    </section>
  );
}

/** The students' own page, as an embed, so that nothing done in it is stored. */
function Frame({ address, isStale }: { address: string; isStale: boolean }): JSX.Element {
  const frame = useRef<HTMLIFrameElement>(null);
  const [first] = useState(address);
  const [isLoaded, setLoaded] = useState(false);
  // A new `src` would load the page again, and start its workers anew.
  useEffect(() => {
    if (!isLoaded || !frame.current?.contentDocument) return;
    const page = frame.current.contentWindow;
    page?.history.replaceState(null, "", address);
    page?.dispatchEvent(new PopStateEvent("popstate"));
  }, [address, isLoaded]);
  return (
    <iframe
      ref={frame}
      title="The lesson as a student sees it"
      src={first}
      inert={isStale}
      onLoad={() => setLoaded(true)}
    />
  );
}
