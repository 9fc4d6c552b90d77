import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { notify } from "../ui/notices";
import { download } from "../ui/transfer";
import { count } from "../ui/words";
import { paint, toPng } from "./canvas";
import { paletteOf, type Theme } from "./palette";
import type { Drawn, Figure } from "./shapes";
import { toSvg } from "./svg";

interface Props {
  drawn: Drawn | undefined;
  theme: Theme;
  /** Of the file, without its ending. */
  name: string;
  /** How to make it smaller. */
  advice: string;
  children: ComponentChildren;
}

/** The figure, and the buttons that save it. */
export function Preview({ drawn, theme, name, advice, children }: Props): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const figure = drawn && "Ok" in drawn ? drawn.Ok : undefined;
  useLayoutEffect(() => {
    if (!figure || !canvas.current) return;
    const scale = (canvas.current.clientWidth / figure.width) * Math.min(2, devicePixelRatio);
    paint(canvas.current, figure, paletteOf(figure, theme), scale);
  }, [figure, theme]);

  const saveSvg = (shown: Figure) =>
    download(toSvg(shown, paletteOf(shown, theme)), `${name}.svg`, "image/svg+xml");
  const savePng = async (shown: Figure) => {
    const png = await toPng(shown, paletteOf(shown, theme));
    if (png) download(png, `${name}.png`, "image/png");
    else notify("This browser cannot make a PNG so large. Save it as SVG.");
  };
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="figure-preview" aria-label="Preview" tabIndex={0}>
        {figure && (
          <canvas
            ref={canvas}
            role="img"
            aria-label={`The figure, ${count(figure.width)} by ${count(figure.height)} pixels`}
            style={{ maxWidth: `${figure.width}px` }}
          />
        )}
        {drawn && "TooLarge" in drawn && (
          <p role="alert">
            This figure is too large: {drawn.TooLarge}. {advice}
          </p>
        )}
        {drawn && "Err" in drawn && <p role="alert">No figure: {drawn.Err}.</p>}
      </section>
      <div class="control-row">
        {children}
        <span class="figure-buttons">
          <button
            type="button"
            class="button"
            disabled={!figure}
            onClick={() => figure && savePng(figure)}
          >
            <Icon name="download" />
            Save PNG
          </button>
          <button
            type="button"
            class="button primary"
            disabled={!figure}
            onClick={() => figure && saveSvg(figure)}
          >
            <Icon name="download" />
            Save SVG
          </button>
        </span>
      </div>
    </>
  );
}
