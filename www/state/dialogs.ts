import { signal } from "@preact/signals";
import { type Reservation, reserveClipboard } from "../ui/transfer";

export type DialogName =
  | "share"
  | "report"
  | "embed"
  | "figure"
  | "shortcuts"
  | "rules"
  | "definitions"
  | "handIn"
  | "format"
  | "marks";

/** What a dialog is opened with. */
export interface DialogProps {
  onClose: () => void;
  /** The step whose rules are to be edited. */
  step?: number;
  /** Whether the report is to reduce the shader without being asked again. */
  reduces?: boolean;
  /** For a dialog that copies what it makes. */
  clipboard?: Reservation | undefined;
}

type Details = Omit<DialogProps, "onClose">;

/** The one dialog that is open. */
export const dialog = signal<{ name: DialogName } & Details>();

export function openDialog(name: DialogName, details: Details = {}): void {
  void dialog.value?.clipboard?.();
  const copies = name === "share" || name === "report";
  const clipboard = copies ? (details.clipboard ?? reserveClipboard()) : undefined;
  dialog.value = { ...details, name, clipboard };
}

export function editRules(step: number): void {
  openDialog("rules", { step });
}

export function closeDialog(): void {
  void dialog.value?.clipboard?.();
  dialog.value = undefined;
}
