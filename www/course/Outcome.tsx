import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { scrollTo } from "../ui/scroll";

interface Props {
  isGood: boolean;
  /** Without one, there is no outcome yet. */
  title: string | false | undefined;
  children: ComponentChildren;
}

/** How a prediction or an exercise turned out. It scrolls into view when it arrives. */
export function Outcome({ isGood, title, children }: Props): JSX.Element {
  const box = useRef<HTMLDivElement>(null);
  const shown = useRef(title);
  useEffect(() => {
    if (title && title !== shown.current) scrollTo(box.current, 20);
    shown.current = title;
  }, [title]);
  return (
    <div role="status" ref={box}>
      {title && (
        <div class={`outcome-card ${isGood ? "added" : "changed"}`}>
          <h4>
            <Icon name={isGood ? "check" : "warning"} />
            {title}
          </h4>
          {children}
        </div>
      )}
    </div>
  );
}
