import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Outgoing } from "../code/Outgoing";
import { catalog } from "../engine/workers";
import { openDialog } from "../state/dialogs";
import { type Made, share } from "../state/share";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { copy } from "../ui/transfer";
import { count } from "../ui/words";
import type { Shared } from "../wasm/workbench";
import "./report.css";

const copyLink = (link: string) => copy(link, `Link copied, ${count(link.length)} characters.`);

/** Copies a link at once, and shows what it holds. */
export function ShareDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const made = useSignal<Made>();
  useEffect(() => {
    void share().then(async (result) => {
      made.value = result;
      if ("Ok" in result) await copyLink(result.Ok.link);
    });
  }, []);
  return (
    <Dialog title="What the link holds" onClose={onClose}>
      {!made.value ? (
        <p class="quiet">Making the link…</p>
      ) : "Ok" in made.value ? (
        <Link {...made.value.Ok} />
      ) : (
        <p class="report-alert error" role="alert">
          No link was made: {made.value.Err}.
        </p>
      )}
    </Dialog>
  );
}

function Link({ link, work }: Shared): JSX.Element {
  const isLong = link.length > (catalog.value?.maxLinkLength ?? link.length);
  return (
    <>
      <Outgoing shared={work} />
      {isLong && <p class="report-alert warning">This link is too long for a tracker.</p>}
      <div class="report-actions">
        <button type="button" class="button primary" onClick={() => copyLink(link)}>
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
