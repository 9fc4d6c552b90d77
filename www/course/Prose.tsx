// Draws Markdown as the engine has read it. Nothing becomes HTML, so tags in a lesson stay text.

import { type ComponentChildren, h, type JSX } from "preact";
import { Code } from "../code/Code";
import type { Markup, Prose as Text } from "../wasm/workbench";
import "./prose.css";

export function Prose({ text }: { text: Text | undefined }): JSX.Element {
  return <div class="prose">{text?.content.map(draw)}</div>;
}

/** Within a line. There, what looks like a list or a heading is none, as in the choice `1.` */
export function Phrase({ text: { markdown, content } }: { text: Text }): JSX.Element {
  const paragraphs = content.flatMap((it) => (it.kind === "element" && it.name === "p" ? it : []));
  const drawn = paragraphs.map((paragraph, index) => [
    index > 0 && " ",
    paragraph.content.map(draw),
  ]);
  return <span class="prose">{paragraphs.length < content.length ? markdown : drawn}</span>;
}

function draw(markup: Markup): ComponentChildren {
  switch (markup.kind) {
    case "text":
      return markup.text;
    case "nir":
      return <Code text={markup.text} />;
    case "link":
      return (
        <a href={markup.address} title={markup.address} target="_blank" rel="noreferrer">
          {markup.content.map(draw)}
        </a>
      );
    case "element":
      return h(markup.name, null, markup.content.map(draw));
  }
}
