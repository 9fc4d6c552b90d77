import { signal } from "@preact/signals";

export type DialogName = "report" | "embed" | "shortcuts";

/** The one dialog that is open. */
export const dialog = signal<DialogName>();

export function openDialog(name: DialogName): void {
  dialog.value = name;
}

export function closeDialog(): void {
  dialog.value = undefined;
}
