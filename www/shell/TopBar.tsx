import type { JSX } from "preact";
import { catalog } from "../engine/client";
import logo from "../logo.svg";
import {
  isDark,
  isLarge,
  isNarrow,
  showsInput,
  showsPasses,
  toggle,
  toggleTheme,
} from "../state/appearance";
import { openDialog } from "../state/dialogs";
import { EXAMPLES } from "../state/examples";
import { openText, openWork } from "../state/open";
import { share } from "../state/share";
import { shelf } from "../state/storage";
import { IconButton, Menu, MenuItem } from "./Buttons";
import { Icon } from "./Icon";

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <img src={logo} alt="" width="24" height="24" />
      <h1 title={catalog.value && `Version ${catalog.value.version}`}>nirlab</h1>
      <span class="quiet wide-only">a playground for Mesa’s shader IR</span>
      <span class="spacer" />
      <a class="button" href="?lesson" aria-label="Course">
        <Icon name="book" />
        <span class="wide-only">Course</span>
      </a>
      <Menu id="examples" label="Examples" icon="down">
        {EXAMPLES.map(({ title, pass, text }) => (
          <MenuItem title={title} detail={pass} onClick={() => openText(text, "the example")} />
        ))}
      </Menu>
      {shelf.value.length > 0 && (
        <Menu id="earlier" label="Your earlier work" icon="clock" isIconOnly>
          <h2>Your earlier work</h2>
          {shelf.value.map(({ work, time }) => (
            <MenuItem
              title={work.input.trimStart().slice(0, 80).split("\n")[0] ?? ""}
              detail={new Date(time).toLocaleString()}
              onClick={() => openWork(work, "your earlier work")}
            />
          ))}
        </Menu>
      )}
      <MoreMenu />
      <ThemeButton />
      <button type="button" class="button" aria-label="Report" onClick={() => openDialog("report")}>
        <Icon name="flag" />
        <span class="wide-only">Report</span>
      </button>
      <button type="button" class="button primary" aria-label="Share" onClick={share}>
        <Icon name="link" />
        <span class="wide-only">Share</span>
      </button>
    </header>
  );
}

export function ThemeButton(): JSX.Element {
  return (
    <IconButton
      icon={isDark.value ? "sun" : "moon"}
      label={isDark.value ? "Use the light theme" : "Use the dark theme"}
      onClick={toggleTheme}
    />
  );
}

function MoreMenu(): JSX.Element {
  return (
    <Menu id="more" label="More" icon="more" isIconOnly>
      <LargeTypeItem />
      {!isNarrow.value && <PanelItems />}
      <MenuItem
        title="Embed…"
        detail="A live frame for a course page or a slide"
        onClick={() => openDialog("embed")}
      />
      <ShortcutsItem />
    </Menu>
  );
}

export function LargeTypeItem(): JSX.Element {
  return (
    <MenuItem
      title={isLarge.value ? "Normal type" : "Large type"}
      detail={isLarge.value ? "For a desk" : "For a projector"}
      onClick={() => toggle(isLarge)}
    />
  );
}

export function ShortcutsItem(): JSX.Element {
  return (
    <MenuItem
      title="Keyboard shortcuts"
      detail="Or press ?"
      onClick={() => openDialog("shortcuts")}
    />
  );
}

export function PanelItems(): JSX.Element {
  return (
    <>
      <MenuItem
        title={`${showsInput.value ? "Hide" : "Show"} the input`}
        detail="The result has the room that is left"
        onClick={() => toggle(showsInput)}
      />
      <MenuItem
        title={`${showsPasses.value ? "Hide" : "Show"} the passes`}
        detail="They run either way"
        onClick={() => toggle(showsPasses)}
      />
    </>
  );
}
