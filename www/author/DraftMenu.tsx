import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { IconButton, Menu, MenuItem } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { type Draft, draft, listDrafts, openDraft, removeDraft, titleOf } from "./drafts";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function DraftMenu(): JSX.Element {
  const drafts = useSignal<Draft[]>([]);
  const readList = () => {
    drafts.value = listDrafts();
  };
  const remove = (removed: Draft) => {
    removeDraft(removed);
    readList();
    focusSoon(() => document.querySelector<HTMLElement>("[popovertarget=drafts]"));
  };
  // Another tab may have gone on with it since the list was read.
  const open = (listed: Draft) =>
    openDraft(listDrafts().find(({ id }) => id === listed.id) ?? listed);
  return (
    <Menu id="drafts" label="Drafts" icon="down" onOpen={readList}>
      <MenuItem
        title="New lesson"
        detail="It starts with a prediction and an exercise"
        onClick={() => openDraft()}
      />
      {drafts.value.length > 0 && <h2>In this browser</h2>}
      {drafts.value.map((listed) => (
        <div class="earlier-entry" key={listed.id}>
          <MenuItem
            title={titleOf(listed.markdown)}
            detail={TIME.format(listed.time) + (listed.id === draft.value.id ? " · on view" : "")}
            onClick={() => open(listed)}
          />
          <IconButton icon="trash" label="Remove this draft" onClick={() => remove(listed)} />
        </div>
      ))}
    </Menu>
  );
}
