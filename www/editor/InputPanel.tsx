import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ProblemList } from "../code/ProblemList";
import { inputProblems } from "../state/input";
import { log, progress } from "../state/log";
import { compareWithFile, openFiles } from "../state/open";
import { answered, outline } from "../state/results";
import { language } from "../state/source";
import { FileButton } from "../ui/Buttons";
import { counted } from "../ui/words";
import { loadHelp } from "./problems";
import { SourceBar } from "./SourceBar";
import { editor } from "./view";

export function InputPanel({ children }: { children: ComponentChildren }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => host.current?.append(editor.dom), []);
  const count = outline.value?.shaders[answered.value?.work.view.shader ?? 0]?.instructions;
  return (
    <section class="panel input" aria-label="Input">
      <header class="panel-bar">
        <h2>{language.value ? "Source" : "Input"}</h2>
        {language.value ? (
          <SourceBar />
        ) : (
          <>
            <span class="quiet">
              {count !== undefined && counted(count, "instruction")}
              {log.value && ` from ${log.value.name}`}
            </span>
            <span class="spacer" />
            <FileButton icon="compare" onPick={([file]) => file && compareWithFile(file)}>
              Compare with…
            </FileButton>
          </>
        )}
        <FileButton icon="open" onPick={openFiles} multiple>
          Open file
        </FileButton>
      </header>
      {progress.value !== undefined && (
        <progress aria-label="Opening the log" value={progress.value} />
      )}
      <div class="editor" ref={host} onFocusIn={loadHelp} onPointerEnter={loadHelp} />
      <ProblemList problems={inputProblems.value} label="Problems in the input" />
      {children}
    </section>
  );
}
