import type { JSX } from "preact";
import { Icon, type IconName } from "../ui/Icon";
import type { StepVerdict } from "../wasm/workbench";

const ICONS: Record<StepVerdict["verdict"], IconName> = {
  "no difference": "check",
  rounding: "check",
  differs: "warning",
  "cannot tell": "help",
};

interface Props {
  step: StepVerdict;
  /** Whether there is room for its mark alone. */
  isBrief?: boolean;
}

/** The usual verdict is only a mark to the eye, so that the others stand out. */
export function VerdictMark({ step: { verdict, reason }, isBrief }: Props): JSX.Element {
  return (
    <span class="step-verdict" data-verdict={verdict} title={reason}>
      <span class={isBrief || verdict === "no difference" ? "unseen" : ""}>{verdict}</span>
      <Icon name={ICONS[verdict]} />
    </span>
  );
}
