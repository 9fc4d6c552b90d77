import { signal } from "@preact/signals";

export type DialogName =
  "share" | "report" | "embed" | "figure" | "shortcuts" | "rules" | "handIn" | "format";

/** The one dialog that is open. */
export const dialog = signal<DialogName>();

/** Whether the report is to reduce the shader without being asked again. */
export const wantsReduction = signal(false);

/** The step whose rules the editor shows. */
export const editedRules = signal(0);

export function editRules(step: number): void {
  editedRules.value = step;
  openDialog("rules");
}

export function openDialog(name: DialogName): void {
  dialog.value = name;
}

export function closeDialog(): void {
  dialog.value = undefined;
  wantsReduction.value = false;
}
