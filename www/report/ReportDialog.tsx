import type { JSX } from "preact";
import { Dialog } from "../shell/Dialog";

export function ReportDialog({ onClose }: { onClose: () => void }): JSX.Element {
  return <Dialog title="Report" onClose={onClose} />;
}
