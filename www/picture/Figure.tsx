import type { ComponentChildren, JSX, TargetedMouseEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { readTree, writeTree } from "../state/json";
import { stepThrough } from "../state/runs";
import { rises } from "../state/source";
import { work } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { download } from "../ui/transfer";
import { CommandButton, Progress } from "./Controls";
import { SIZE, type Stage } from "./sheet";
import type { Command } from "./usePictures";

/** One of the figures carries these for all. */
export interface Steering {
  command?: Command | undefined;
  progress?: number | undefined;
}

interface Props extends Steering {
  name: string;
  image: ImageData | undefined;
  stage: Stage | undefined;
  /** What there is to say of it. */
  children?: ComponentChildren;
}

export function Figure({ name, image, stage, command, progress, children }: Props): JSX.Element {
  const isSharp = stage === "sharp";
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(image ?? new ImageData(SIZE, SIZE), 0, 0);
  }, [image]);
  const save = () =>
    canvas.current?.toBlob((png) => png && download(png, `${name.toLowerCase()}.png`, png.type));
  return (
    <figure class="picture-figure" aria-label={name} aria-busy={!isSharp} data-stage={stage}>
      <header>
        <h3>{name}</h3>
        <CommandButton command={command} />
        <IconButton
          icon="download"
          label={`Save ${name.toLowerCase()} as PNG`}
          disabled={!isSharp || !image}
          onClick={save}
        />
      </header>
      <div class="picture-frame">
        <button
          type="button"
          aria-label={`${name}: step through a pixel`}
          onClick={stepThroughPixel}
        >
          <canvas ref={canvas} width={SIZE} height={SIZE} />
        </button>
        <Progress share={progress} />
      </div>
      <figcaption class="quiet">{children}</figcaption>
    </figure>
  );
}

/** A key has no place, and picks the middle. */
function stepThroughPixel(event: TargetedMouseEvent<HTMLElement>): void {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const shares = event.detail
    ? [(event.clientX - left) / width, (event.clientY - top) / height]
    : [0.5, 0.5];
  if (rises.value) shares[1] = 1 - (shares[1] ?? 0);
  const place = shares.map((share) => Math.max(0, Math.min(SIZE - 1, Math.floor(share * SIZE))));
  const given = readTree(work.value.runInputs || "{}");
  stepThrough(writeTree({ ...given, pixel: [...place, SIZE].map(String) }));
}
