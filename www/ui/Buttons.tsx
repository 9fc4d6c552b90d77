import type { ComponentChildren, JSX } from "preact";
import { useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

/** The least width and height of a control on a phone, as in touch.css. */
export const TOUCH_SIZE = 44;

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  pressed?: boolean;
}

export function IconButton({
  icon,
  label,
  pressed,
  disabled,
  onClick,
}: IconButtonProps): JSX.Element {
  // When a row is removed, the next one moves up under the pointer. So a double click acts once.
  const click = ({ detail: clicks }: MouseEvent) => {
    if (icon !== "trash" || clicks < 2) onClick();
  };
  return (
    <button
      type="button"
      class="button square"
      aria-label={label}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={click}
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
        title={children}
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
  isIconOnly?: boolean;
  onOpen?: () => void;
  children: ComponentChildren;
}

/** A list of buttons in a popover, which the browser closes on Escape and on a click outside. */
export function Menu({ id, label, icon, isIconOnly, onOpen, children }: MenuProps): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  const moveFocus = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const items = [...(list.current?.querySelectorAll<HTMLElement>(":popover-open button") ?? [])];
    if (!step || items.length === 0) return;
    event.preventDefault();
    const current = items.indexOf(event.target as HTMLElement);
    items.at(Math.max(current + step, -1) % items.length)?.focus();
  };
  const place = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    list.current?.style.setProperty("--left", `${left}px`);
    list.current?.style.setProperty("--top", `${bottom}px`);
    onOpen?.();
  };
  return (
    <>
      <button
        type="button"
        class={isIconOnly ? "button square" : "button"}
        title={isIconOnly ? label : undefined}
        aria-label={label}
        popovertarget={id}
        onClick={place}
        onKeyDown={moveFocus}
      >
        {!isIconOnly && label}
        <Icon name={icon} />
      </button>
      <div
        id={id}
        class="menu"
        popover="auto"
        role="toolbar"
        aria-orientation="vertical"
        aria-label={label}
        ref={list}
        onKeyDown={moveFocus}
      >
        {children}
      </div>
    </>
  );
}

interface MenuItemProps {
  title: string;
  badge?: string | false;
  detail: ComponentChildren;
  onClick: () => void;
}

export function MenuItem({ title, badge, detail, onClick }: MenuItemProps): JSX.Element {
  const choose = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    currentTarget.closest<HTMLElement>(".menu")?.hidePopover();
    onClick();
  };
  return (
    <button type="button" onClick={choose}>
      <span>
        {title}
        {badge && (
          <>
            {" "}
            <em class="applies">{badge}</em>
          </>
        )}
      </span>
      <small>{detail}</small>
    </button>
  );
}
