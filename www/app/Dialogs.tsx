import type { ComponentType, JSX } from "preact";
import { closeDialog, type DialogName, type DialogProps, dialog } from "../state/dialogs";
import { lazy } from "../ui/lazy";
import { Toast } from "../ui/Toast";

const DIALOGS: Partial<Record<DialogName, ComponentType<DialogProps>>> = {
  share: lazy("the link", async () => (await import("../report/ShareDialog")).ShareDialog),
  report: lazy("the report", async () => (await import("../report/ReportDialog")).ReportDialog),
  rules: lazy("the rules", async () => (await import("../rules/RulesDialog")).RulesDialog),
  definitions: lazy(
    "the definitions",
    async () => (await import("../rules/DefinitionsDialog")).DefinitionsDialog,
  ),
  embed: lazy("the embed", async () => (await import("../embed/EmbedDialog")).EmbedDialog),
  figure: lazy("the figure", async () => (await import("../figure/FigureDialog")).FigureDialog),
  shortcuts: lazy("the shortcuts", async () => (await import("./ShortcutSheet")).ShortcutSheet),
};

/** For a part of the page that loads later. */
export function addDialogs(dialogs: typeof DIALOGS): void {
  Object.assign(DIALOGS, dialogs);
}

/** What floats above the page: the open dialog, which shows notices itself, or else the notices. */
export function Dialogs(): JSX.Element {
  const Open = dialog.value && DIALOGS[dialog.value.name];
  if (!Open) return <Toast />;
  return (
    <div class="toasts">
      <Open {...dialog.value} onClose={closeDialog} />
    </div>
  );
}
