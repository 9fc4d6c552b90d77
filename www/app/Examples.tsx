import type { JSX } from "preact";
import { GROUPS } from "../state/exampleFiles";
import { openText } from "../state/open";
import { MenuItem } from "../ui/Buttons";

export function Examples(): JSX.Element {
  return (
    <>
      {GROUPS.map(({ title, examples }) => (
        <>
          <h2>{title}</h2>
          {examples.map(({ title, pass, text }) => (
            <MenuItem
              title={title}
              detail={pass}
              onClick={() => openText(text, "copy", title, "the example")}
            />
          ))}
        </>
      ))}
    </>
  );
}
