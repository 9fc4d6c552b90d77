import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./Buttons";
import { Toast } from "./Toast";

interface Props {
  title: string;
  onClose: () => void;
  children?: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. Escape and a click outside close it. */
export function Dialog({ title, onClose, children }: Props): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = ref.current;
    element?.showModal();
    // Closing, unlike removing, gives the focus back.
    return () => element?.close();
  }, []);
  // Safari does not know `closedby`. A press on the backdrop has the dialog as its target.
  const closeIfOutside = ({ target, clientX: x, clientY: y }: MouseEvent) => {
    if (!ref.current || target !== ref.current) return;
    const { left, right, top, bottom } = ref.current.getBoundingClientRect();
    if (x < left || x > right || y < top || y > bottom) onClose();
  };
  return (
    <dialog
      class="dialog"
      ref={ref}
      aria-labelledby={titleId}
      onClose={onClose}
      onMouseDown={closeIfOutside}
    >
      <div class="dialog-head">
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </div>
      <div class="dialog-body">{children}</div>
      {/* All outside a modal dialog is inert, so notices show within it. */}
      <Toast />
    </dialog>
  );
}
