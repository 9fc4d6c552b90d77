import type { JSX } from "preact";
import { IconButton, Menu, MenuItem } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { type Draft, draft, listDrafts, openDraft, removeDraft, titleOf } from "./drafts";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function DraftMenu(): JSX.Element {
  const drafts = listDrafts();
  const remove = (removed: Draft) => {
    removeDraft(removed);
    focusSoon(() => document.querySelector<HTMLElement>("[popovertarget=drafts]"));
  };
  return (
    <Menu id="drafts" label="Drafts" icon="down">
      <MenuItem
        title="New lesson"
        detail="It starts with a prediction and an exercise"
        onClick={() => openDraft()}
      />
      {drafts.length > 0 && <h2>In this browser</h2>}
      {drafts.map((listed) => (
        <div class="earlier-entry" key={listed.id}>
          <MenuItem
            title={titleOf(listed.markdown)}
            detail={TIME.format(listed.time) + (listed.id === draft.value.id ? " · on view" : "")}
            onClick={() => openDraft(listed)}
          />
          <IconButton icon="trash" label="Remove this draft" onClick={() => remove(listed)} />
        </div>
      ))}
    </Menu>
  );
}
