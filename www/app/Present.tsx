// The diff alone, on the whole screen and in large type.

import type { JSX } from "preact";
import { OptionStrip } from "../pipeline/OptionStrip";
import { isPresenting, panel } from "../state/appearance";
import { setView } from "../state/work";
import { IconButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { FormSwitch } from "./ResultTools";

export function setPresenting(isOn: boolean): void {
  if (isOn === isPresenting.value) return;
  isPresenting.value = isOn;
  if (isOn) {
    panel.value = "result";
    setView({ tab: "changes" });
  }
  // Where the browser refuses, as in most frames, it fills the window.
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) void document.exitFullscreen();
  focusSoon(() => document.querySelector<HTMLElement>(".diff"));
}

// The browser keeps the Escape that ends its full screen to itself.
document.addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement) setPresenting(false);
});

export function PresentButton(): JSX.Element {
  return <IconButton icon="present" label="Present (f)" onClick={() => setPresenting(true)} />;
}

/** Stands in for the result's bar. */
export function PresentBar(): JSX.Element {
  return (
    <header class="panel-bar present-bar">
      <h1 class="unseen">nirlab</h1>
      <OptionStrip />
      <FormSwitch />
      <IconButton icon="close" label="Stop presenting (Esc)" onClick={() => setPresenting(false)} />
    </header>
  );
}
