import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useJob } from "../engine/jobs";
import { lastGood } from "../state/results";
import type { Work } from "../wasm/workbench";
import { Crew } from "./crew";
import { type Pictures, paintOnce } from "./painting";
import { pixelsOf, SIZE } from "./sheet";

/** The picture that the answer to an exercise must draw, whatever the student has made of the shader. */
export function Target({ work }: { work: Work }): JSX.Element | null {
  const pictures = useSignal<Pictures>({ sheets: {}, inputs: "", members: [], notes: [] });
  const canvas = useRef<HTMLCanvasElement>(null);
  // Which way is up is known once the playground has a result.
  useJob(
    async (job) => {
      const crew = new Crew(job, work, work.runInputs ?? "", "target");
      if (typeof (await crew.start()) === "string") return;
      await paintOnce(job, crew, [{ name: "after", isAfter: true, line: undefined }], pictures);
    },
    [work, lastGood.value?.opening],
  );
  const sheet = pictures.value.sheets.after;
  useLayoutEffect(() => {
    if (sheet) canvas.current?.getContext("2d")?.putImageData(pixelsOf(sheet), 0, 0);
  }, [sheet]);
  if (sheet?.failure) return null;
  return (
    <figure class="target" aria-label="The target picture">
      <canvas ref={canvas} width={SIZE} height={SIZE} data-stage={sheet?.stage} />
      <figcaption class="quiet">Your answer must draw this.</figcaption>
    </figure>
  );
}
