import { signal } from "@preact/signals";

export type DialogName = "report" | "embed" | "shortcuts";

/** The one dialog that is open. */
export const dialog = signal<DialogName>();

/** Whether the report is to reduce the shader without being asked again. */
export const wantsReduction = signal(false);

export function openDialog(name: DialogName): void {
  dialog.value = name;
}

export function closeDialog(): void {
  dialog.value = undefined;
  wantsReduction.value = false;
}
