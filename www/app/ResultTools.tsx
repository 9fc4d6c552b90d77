import type { JSX } from "preact";
import { openDialog } from "../state/dialogs";
import { isPlain } from "../state/listings";
import { comparison } from "../state/results";
import { currentTab, currentView, setView } from "../state/work";
import { Menu, MenuItem } from "../ui/Buttons";
import { copy, download } from "../ui/transfer";

export function FormSwitch(): JSX.Element {
  const { form } = currentView.value;
  return (
    <label class="form-switch" title="Without the boilerplate of Mesa’s text (m)">
      <input
        type="checkbox"
        class="switch"
        aria-label="Plain form"
        checked={form ? form === "plain" : isPlain.value}
        onChange={({ currentTarget }) =>
          setView({ form: currentTarget.checked ? "plain" : "mesa" })
        }
      />
      Plain
    </label>
  );
}

export function SaveMenu(): JSX.Element | null {
  const text = comparison.value?.after.text;
  if (text === undefined) return null;
  return (
    <Menu id="save" label="Copy or save" icon="download" isIconOnly>
      <MenuItem
        title="Copy the result"
        detail="As Mesa prints it"
        onClick={() => copy(text, "Result copied.")}
      />
      <MenuItem
        title="Download the result"
        detail="As Mesa prints it"
        onClick={() => download(text, "result.nir")}
      />
      <MenuItem
        title="Save as a figure"
        detail={`The ${currentTab.value === "graph" ? "graph" : "changes"}, as SVG or PNG`}
        onClick={() => openDialog("figure")}
      />
    </Menu>
  );
}
