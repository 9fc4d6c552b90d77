import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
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
import { editRules, openDialog } from "../state/dialogs";
import { stepOfRules } from "../state/steps";
import { IconButton, Menu, MenuItem } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { lazy } from "../ui/lazy";
import { EarlierWork } from "./EarlierWork";

const Examples = lazy("the examples", async () => (await import("./Examples")).Examples);

export function TopBar(): JSX.Element {
  return (
    <header class="top-bar">
      <img src={logo} alt="" width="24" height="24" />
      <h1 title={`Version ${catalog.version}`}>nirlab</h1>
      <span class="quiet wide-only">a playground for Mesa’s shader IR</span>
      <span class="spacer" />
      <a class="button" href="?lesson" aria-label="Course">
        <Icon name="book" />
        <span class="wide-only">Course</span>
      </a>
      <Menu id="examples" label="Examples" icon="down">
        <Examples />
      </Menu>
      <EarlierWork />
      <MoreMenu />
      {!isNarrow.value && <ThemeButton />}
      <button type="button" class="button" aria-label="Report" onClick={() => openDialog("report")}>
        <Icon name="flag" />
        <span class="wide-only">Report</span>
      </button>
      <button
        type="button"
        class="button primary"
        aria-label="Share"
        onClick={() => openDialog("share")}
      >
        <Icon name="link" />
        <span class="wide-only">Share</span>
      </button>
    </header>
  );
}

const themeLabel = () => `Use the ${isDark.value ? "light" : "dark"} theme`;

export function ThemeButton(): JSX.Element {
  return (
    <IconButton icon={isDark.value ? "sun" : "moon"} label={themeLabel()} onClick={toggleTheme} />
  );
}

function MoreMenu(): JSX.Element {
  return (
    <Menu id="more" label="More" icon="more" isIconOnly>
      <LargeTypeItem />
      {isNarrow.value ? (
        <MenuItem title={themeLabel()} detail="Instead of the system’s" onClick={toggleTheme} />
      ) : (
        <PanelItems />
      )}
      <MenuItem
        title="Rules…"
        detail="Write a pass as rewrite rules, and prove them"
        onClick={() => editRules(stepOfRules())}
      />
      <MenuItem
        title="Embed…"
        detail="A live frame for a course page or a slide"
        onClick={() => openDialog("embed")}
      />
      <HelpItems />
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

export function HelpItems(): JSX.Element {
  return (
    <>
      <MenuItem
        title="Keyboard shortcuts"
        detail="Or press ?"
        onClick={() => openDialog("shortcuts")}
      />
      <MenuItem
        title="Manual"
        detail="Walk-throughs, the reference and a glossary"
        onClick={() => window.open("manual/index.html#manual")}
      />
    </>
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
