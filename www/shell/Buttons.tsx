import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
}

export function IconButton({ icon, label, pressed, ...rest }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="button square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}

interface FileButtonProps {
  icon: IconName;
  onPick: (files: File[]) => unknown;
  multiple?: boolean;
  children: string;
}

export function FileButton({ icon, onPick, multiple, children }: FileButtonProps): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class="button"
        aria-label={children}
        onClick={() => input.current?.click()}
      >
        <Icon name={icon} />
        <span class="wide-only">{children}</span>
      </button>
      <input
        type="file"
        hidden
        ref={input}
        multiple={multiple}
        onChange={({ currentTarget }) => {
          onPick([...(currentTarget.files ?? [])]);
          // Picking the same file again must count as a change.
          currentTarget.value = "";
        }}
      />
    </>
  );
}

interface MenuProps {
  id: string;
  label: string;
  icon: IconName;
  children: ComponentChildren;
}

/** A list of buttons in a popover, which the browser closes on Escape and on a click outside. */
export function Menu({ id, label, icon, children }: MenuProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const place = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    list.current?.style.setProperty("--left", `${left}px`);
    list.current?.style.setProperty("--top", `${bottom}px`);
  };
  return (
    <>
      <button type="button" class="button" popovertarget={id} onClick={place}>
        {label}
        <Icon name={icon} />
      </button>
      <div id={id} class="menu" popover="auto" ref={list}>
        {children}
      </div>
    </>
  );
}

interface MenuItemProps {
  title: string;
  detail: string;
  onClick: () => void;
}

export function MenuItem({ title, detail, onClick }: MenuItemProps): JSX.Element {
  const choose = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    currentTarget.closest<HTMLElement>(".menu")?.hidePopover();
    onClick();
  };
  return (
    <button type="button" onClick={choose}>
      <span>{title}</span>
      <small>{detail}</small>
    </button>
  );
}
