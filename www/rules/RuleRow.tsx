import type { JSX } from "preact";
import { closeDialog } from "../state/dialogs";
import { isCourse } from "../state/embedding";
import { openWork } from "../state/open";
import { demonstrate } from "../state/runs";
import { work } from "../state/work";
import { Icon, type IconName } from "../ui/Icon";
import { Message } from "../ui/Message";
import type { ListedRule, RuleVerdict, Standing, Witness } from "../wasm/workbench";

interface Props {
  rule: ListedRule;
  verdict: RuleVerdict | undefined;
  onReveal: () => void;
}

const ICONS: Record<Standing, IconName> = {
  proved: "check",
  tested: "play",
  wrong: "warning",
  skipped: "help",
};

function runBothSides(input: string): void {
  const view = { shader: 1, against: 0, unified: false, unfolded: false, tab: "run" } as const;
  closeDialog();
  const sides = { input, steps: work.value.steps, view };
  // A lesson's shader must stay, since the rules are graded on it.
  if (isCourse) demonstrate(sides, "Before is the left side of your rule, and after is its right.");
  else openWork({ kind: "made", source: "", work: sides }, "the two sides of the rule");
}

export function RuleRow({ rule, verdict, onReveal }: Props): JSX.Element {
  const { judgement, comparison } = verdict ?? {};
  return (
    <li class="rule" data-standing={judgement?.verdict}>
      <button
        type="button"
        class="link"
        aria-label={`Go to line ${rule.place.line}`}
        onClick={onReveal}
      >
        {rule.place.line}
      </button>
      <div>
        <code>{rule.formula}</code>
        {judgement ? (
          <p class="standing">
            <Icon name={ICONS[judgement.verdict]} />
            <span>
              <b>{judgement.verdict}</b>
              {judgement.verdict === "skipped" ? ": " : " "}
              <Message text={judgement.reason} />
            </span>
          </p>
        ) : (
          <p class="standing">Judging…</p>
        )}
        {judgement?.witness && <Values witness={judgement.witness} />}
        {comparison && (
          <button type="button" class="link" onClick={() => runBothSides(comparison)}>
            Run these values
          </button>
        )}
      </div>
    </li>
  );
}

function Values({ witness: { variables, left, right } }: { witness: Witness }): JSX.Element {
  return (
    <table class="witness" aria-label="Counterexample">
      {[variables, left, right].map((rows) => (
        <tbody>
          {rows.map(([expression, value], at) => (
            <tr data-whole={(rows !== variables && at === rows.length - 1) || undefined}>
              <th scope="row">{expression}</th>
              <td>{value}</td>
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}
