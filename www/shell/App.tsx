import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { InputPanel } from "../editor/InputPanel";
import { PipelinePanel } from "../pipeline/PipelinePanel";
import { ResultPanel } from "../result/ResultPanel";
import { ShaderPanel } from "../shaders/ShaderPanel";
import { type Panel, panel, showsInput, showsPasses } from "../state/appearance";
import { isEmbedded } from "../state/embedding";
import { openFiles } from "../state/open";
import { comparison } from "../state/results";
import { Dialogs } from "./Dialogs";
import { lazy } from "./lazy";
import { Splitter } from "./Splitter";
import { runShortcut } from "./shortcuts";
import { TopBar } from "./TopBar";

const Verdict = lazy("the checker", async () => (await import("../run/Verdict")).Verdict);

const EmbedBar = lazy("the embed", async () => (await import("../embed/EmbedBar")).EmbedBar);

const TABS: [Panel, string][] = [
  ["input", "Input"],
  ["passes", "Passes"],
  ["result", "Result"],
];

export function App(): JSX.Element {
  const inputShare = useSignal(36);
  const isDropping = useFileDrop();
  useEffect(() => addEventListener("keydown", runShortcut), []);
  return (
    <>
      {isEmbedded ? <EmbedBar /> : <TopBar />}
      <main
        data-panel={panel.value}
        data-input={showsInput.value}
        data-passes={showsPasses.value}
        style={{ "--input-share": `${inputShare.value}%` }}
      >
        <InputPanel />
        <Splitter share={inputShare} />
        <div class="sidebar">
          <ShaderPanel />
          <PipelinePanel />
          {comparison.value && (
            <div class="sidebar-foot">
              <Verdict />
            </div>
          )}
        </div>
        <ResultPanel />
        {isDropping && <div class="drop-hint">Drop a dump or a log to open it</div>}
      </main>
      <nav class="tabs" aria-label="Panels">
        {TABS.map(([name, label]) => (
          <button
            type="button"
            aria-pressed={panel.value === name}
            onClick={() => {
              panel.value = name;
            }}
          >
            {label}
          </button>
        ))}
      </nav>
      <Dialogs />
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
