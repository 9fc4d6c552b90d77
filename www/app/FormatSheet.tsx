import type { JSX } from "preact";
import manual from "../../docs/teaching.md?raw";
import { Prose } from "../course/Prose";
import { useJob } from "../engine/jobs";
import { workbench } from "../engine/workers";
import { Dialog } from "../ui/Dialog";

/** The manual's own account of the format, without its links to pages that the site lacks. */
const FORMAT = (manual.split("<!-- format -->")[1] ?? "").replace(/\[([^\]]+)\]\(.+?\)/g, "$1");

export function FormatSheet({ onClose }: { onClose: () => void }): JSX.Element {
  const text = useJob((job) => job.ask(workbench, (api) => api.readProse(FORMAT)), []);
  return (
    <Dialog title="The format of a lesson" onClose={onClose}>
      <div class="format">
        <Prose text={text} />
      </div>
    </Dialog>
  );
}
