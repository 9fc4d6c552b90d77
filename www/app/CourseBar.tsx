import type { JSX } from "preact";
import { addressOf, follow, leave, place, wantedFragment } from "../course/address";
import logo from "../logo.svg";
import { isEmbedded, pageAddress } from "../state/embedding";
import { frameFor } from "../state/share";
import { Menu, MenuItem } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { copy } from "../ui/transfer";
import { HelpItems, LargeTypeItem, PanelItems, ThemeButton } from "./TopBar";

/** Stands in for the top bar in the course. */
export function CourseBar(): JSX.Element {
  const address = addressOf(place.value?.lesson, place.value?.index);
  return (
    <header class="top-bar course-bar">
      <img src={logo} alt="" width="24" height="24" />
      <h1>nirlab</h1>
      {(place.value || wantedFragment.value) && !isEmbedded && (
        <a class="button" href={addressOf()} onClick={follow}>
          <Icon name="book" />
          Lessons
        </a>
      )}
      <span class="spacer" />
      {isEmbedded ? (
        <a class="button" href={address} target="_blank" rel="noopener">
          Open in nirlab ↗
        </a>
      ) : (
        <>
          <MoreMenu address={address} />
          <ThemeButton />
          <a class="button outlined" href={pageAddress} onClick={leave}>
            Playground
            <Icon name="right" />
          </a>
        </>
      )}
    </header>
  );
}

function MoreMenu({ address }: { address: string }): JSX.Element {
  const frame = frameFor(address.replace(/#|$/, "&embed$&"), "A lesson in nirlab", 640);
  return (
    <Menu id="more" label="More" icon="more" isIconOnly>
      <LargeTypeItem />
      {place.value && <PanelItems />}
      <MenuItem
        title="Copy a link"
        detail={`It opens the ${place.value?.lesson.fragment ? "lesson" : "course"} at this place`}
        onClick={() => copy(address, "Link copied.")}
      />
      <MenuItem
        title="Copy an embed"
        detail="HTML for a course page or a slide"
        onClick={() => copy(frame, "HTML copied.")}
      />
      <HelpItems />
    </Menu>
  );
}
