import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { panel } from "../state/appearance";
import { setView } from "../state/work";
import { CommandButton, Progress } from "./Controls";
import { pixelsOf, SIZE } from "./sheet";
import { usePictures } from "./usePictures";

/** The result's picture, beside the source. It leads to the Picture tab. */
export function Preview(): JSX.Element | null {
  const { sheets, refusal, command, progress } = usePictures("result only");
  const canvas = useRef<HTMLCanvasElement>(null);
  const sheet = sheets.after;
  useLayoutEffect(() => {
    if (sheet) canvas.current?.getContext("2d")?.putImageData(pixelsOf(sheet), 0, 0);
  }, [sheet]);
  if (refusal || sheet?.failure) return null;
  const open = () => {
    setView({ tab: "picture" });
    panel.value = "result";
  };
  const label = "What the shader draws. Compare before and after";
  return (
    <div class="picture-frame">
      <button type="button" class="preview" aria-label={label} title={label} onClick={open}>
        <canvas ref={canvas} width={SIZE} height={SIZE} data-stage={sheet?.stage} />
      </button>
      <CommandButton command={command} />
      <Progress share={progress} />
    </div>
  );
}
