import type { JSX } from "preact";
import { catalog } from "../engine/client";
import { Menu, MenuItem } from "../shell/Buttons";
import { currentSteps, setSteps } from "../state/work";
import type { StepSetting } from "../wasm/nirlab";

export function PresetMenu(): JSX.Element {
  return (
    <Menu id="presets" label="Presets" icon="down">
      {catalog.value?.presets.map(({ title, why, steps }) => (
        <MenuItem title={title} detail={why} onClick={() => setSteps(steps)} />
      ))}
    </Menu>
  );
}

/** Says why the order matters, for as long as the passes are in a preset's order. */
export function PresetNote(): JSX.Element | null {
  const order = (steps: StepSetting[]) => steps.flatMap(({ on, pass }) => (on ? pass : [])).join();
  const preset = catalog.value?.presets.find(
    ({ steps }) => order(steps) === order(currentSteps.value),
  );
  return preset ? (
    <p class="preset-note">
      <b>{preset.title}.</b> {preset.why}
    </p>
  ) : null;
}
