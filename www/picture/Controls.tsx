import type { JSX } from "preact";
import { Icon, type IconName } from "../ui/Icon";
import type { Command } from "./usePictures";
import "./controls.css";

const ICONS: Record<Command["name"], IconName> = {
  Stop: "stop",
  Draw: "right",
  Play: "play",
  Pause: "pause",
};

/** It stays one button whatever it does, so that it keeps the focus. */
export function CommandButton({ command }: { command: Command | undefined }): JSX.Element | null {
  if (!command) return null;
  return (
    <button
      type="button"
      class="button picture-command"
      aria-label={`${command.name} the picture`}
      onClick={command.run}
    >
      <Icon name={ICONS[command.name]} />
      <span>{command.name}</span>
    </button>
  );
}

/** It lies over the foot of a picture, so that nothing moves when it comes and goes. */
export function Progress({ share }: { share: number | undefined }): JSX.Element | null {
  if (share === undefined) return null;
  return <progress class="picture-progress" aria-label="Drawing the picture" value={share} />;
}
