import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { FileButton } from "../shell/Buttons";
import { ProblemList } from "../shell/ProblemList";
import { isUnsaved } from "../state/history";
import { log, progress } from "../state/log";
import { compareWithFile, openFiles } from "../state/open";
import { answered, outline } from "../state/results";
import { download } from "../state/share";
import { work } from "../state/work";
import { editor, inputProblems } from "./view";

export function InputPanel(): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editor.dom), []);
  const count = outline.value?.shaders[answered.value?.work.view.shader ?? 0]?.instructions;
  return (
    <section class="panel input" aria-label="Input">
      <header class="panel-bar">
        <h2>Input</h2>
        <span class="quiet">
          {count !== undefined &&
            `${count.toLocaleString("en")} instruction${count === 1 ? "" : "s"}`}
          {log.value && ` from ${log.value.name}`}
        </span>
        <span class="spacer" />
        <FileButton icon="compare" onPick={([file]) => file && compareWithFile(file)}>
          Compare with…
        </FileButton>
        <FileButton icon="open" onPick={openFiles} multiple>
          Open file
        </FileButton>
      </header>
      {progress.value !== undefined && (
        <progress aria-label="Opening the log" value={progress.value} />
      )}
      {isUnsaved.value && (
        <p class="banner warning" role="alert">
          The browser’s storage is full or switched off, so this work ends with the tab.
          <button
            type="button"
            class="link"
            onClick={() => download(work.value.input, "input.nir")}
          >
            Download it
          </button>
        </p>
      )}
      <div class="editor" ref={host} />
      <ProblemList problems={inputProblems.value} label="Problems in the input" />
    </section>
  );
}
