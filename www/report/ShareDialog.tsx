import { catalog } from "virtual:prebuilt";
import type { JSX } from "preact";
import { Outgoing } from "../code/Outgoing";
import { useJob } from "../engine/jobs";
import { type DialogProps, openDialog } from "../state/dialogs";
import { share } from "../state/share";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { copy } from "../ui/transfer";
import { count } from "../ui/words";
import type { Shared } from "../wasm/workbench";
import "./report.css";

const copied = (link: string) => `Link copied, ${count(link.length)} characters.`;

/** Copies a link at once, and shows what it holds. */
export function ShareDialog({ onClose, clipboard }: DialogProps): JSX.Element {
  const made = useJob(async (job) => {
    const made = await job.wait(share());
    if ("Ok" in made) void clipboard?.(made.Ok.link, copied(made.Ok.link));
    return made;
  }, []);
  return (
    <Dialog title="What the link holds" onClose={onClose}>
      {!made ? (
        <p class="quiet">Making the link…</p>
      ) : "Ok" in made ? (
        <Link {...made.Ok} />
      ) : (
        <p class="report-alert error" role="alert">
          No link was made: {made.Err}.
        </p>
      )}
    </Dialog>
  );
}

function Link({ link, work }: Shared): JSX.Element {
  const isLong = link.length > catalog.maxLinkLength;
  return (
    <>
      <Outgoing shared={work} />
      {isLong && <p class="report-alert warning">This link is too long for a tracker.</p>}
      <div class="report-actions">
        <button type="button" class="button primary" onClick={() => copy(link, copied(link))}>
          <Icon name="copy" />
          Copy link
        </button>
        {isLong && (
          <button type="button" class="button" onClick={() => openDialog("report")}>
            Reduce or save as a file
          </button>
        )}
      </div>
    </>
  );
}
