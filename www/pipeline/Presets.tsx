import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { activePasses, choosePreset } from "../state/steps";
import { currentSteps } from "../state/work";
import { Menu, MenuItem } from "../ui/Buttons";

export function PresetMenu(): JSX.Element {
  return (
    <Menu id="presets" label="Presets" icon="down">
      {catalog.presets.map((preset) => (
        <MenuItem title={preset.title} detail={preset.why} onClick={() => choosePreset(preset)} />
      ))}
    </Menu>
  );
}

/** Says why the order matters, for as long as the passes are in a preset's order. */
export function PresetNote(): JSX.Element | null {
  const preset = catalog.presets.find(
    ({ steps }) => activePasses(steps) === activePasses(currentSteps.value),
  );
  return preset ? (
    <p class="preset-note">
      <b>{preset.title}.</b> {preset.why}
    </p>
  ) : null;
}
