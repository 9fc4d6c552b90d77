import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { InputPanel } from "../editor/InputPanel";
import { PipelinePanel } from "../pipeline/PipelinePanel";
import { ShaderPanel } from "../shaders/ShaderPanel";
import {
  inputShare,
  isPresenting,
  type Panel,
  panel,
  showsInput,
  showsPasses,
  showsVerdict,
} from "../state/appearance";
import { blame } from "../state/blame";
import { isCourse, isGuest } from "../state/embedding";
import { openFiles } from "../state/open";
import { comparison } from "../state/results";
import { isSource, stage } from "../state/source";
import { currentTab, kind } from "../state/work";
import { lazy } from "../ui/lazy";
import { Splitter } from "../ui/Splitter";
import { Welcome } from "./Invitation";
import { ResultPanel } from "./ResultPanel";

const Preview = lazy("the picture", async () => (await import("../picture/Preview")).Preview);
const Verdict = lazy("the checker", async () => (await import("../verdict/Verdict")).Verdict);
const BlameSummary = lazy(
  "the check of the log",
  async () => (await import("../verdict/BlameSummary")).BlameSummary,
);

const LABELS: Record<Panel, string> = {
  lesson: "Lesson",
  input: "Input",
  passes: "Passes",
  result: "Result",
};

interface Props {
  /** Those that a narrow screen has a tab for. */
  panels: Panel[];
  /** A further panel, before the others. */
  children?: ComponentChildren;
}

/** The input, the passes and the result. */
export function Workspace({ panels, children }: Props): JSX.Element {
  const isDropping = useFileDrop();
  const isBeside = isSource.value && !isCourse;
  // The other two tabs need the interpreter for themselves.
  const hasPreview =
    stage.value === "MESA_SHADER_FRAGMENT" && ["changes", "graph"].includes(currentTab.value);
  return (
    <>
      <main
        data-panel={panel.value}
        data-input={showsInput.value}
        data-beside={isBeside}
        data-passes={showsPasses.value}
        style={{ "--input-share": `${inputShare.value}%` }}
      >
        {children}
        <InputPanel>
          {isBeside && (
            <footer class="input-foot">
              {hasPreview && <Preview />}
              {kind.value === "copy" && !isGuest && <Welcome />}
            </footer>
          )}
        </InputPanel>
        <Splitter share={inputShare} />
        <div class="sidebar">
          {blame.value && showsVerdict.value && <BlameSummary />}
          <div class="sidebar-body">
            <ShaderPanel />
            {!isPresenting.value && <PipelinePanel />}
          </div>
          {comparison.value && showsVerdict.value && (
            <div class="sidebar-foot">
              <Verdict />
            </div>
          )}
        </div>
        <ResultPanel />
        {isDropping && <div class="drop-hint">Drop a dump or a log to open it</div>}
      </main>
      <nav class="tabs" aria-label="Panels">
        {panels.map((name) => (
          <button
            type="button"
            aria-pressed={panel.value === name}
            onClick={() => {
              panel.value = name;
            }}
          >
            {LABELS[name]}
          </button>
        ))}
      </nav>
    </>
  );
}

/** Opens files dropped anywhere on the page, and tells whether some are being held over it. */
function useFileDrop(): boolean {
  const isOver = useSignal(false);
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isOver.value = event.type === "dragover";
      if (event.type === "drop") void openFiles([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle);
  }, [isOver]);
  return isOver.value;
}
