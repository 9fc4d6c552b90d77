import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DialogProps } from "../state/dialogs";
import { editStep } from "../state/steps";
import { work } from "../state/work";
import { RULES } from "../state/writing";
import { Dialog } from "../ui/Dialog";
import { count, counted } from "../ui/words";
import type { RuleList, TextRange } from "../wasm/workbench";
import { asEdited, useRulesEditor } from "./editor";
import { type Judging, useJudging } from "./judging";
import { Mistakes } from "./Mistakes";
import { RuleRow } from "./RuleRow";
import "./rules.css";

const EXAMPLES = `# A shift is cheaper than a multiplication.
(('imul', a, '#b(is_pos_power_of_two)'), ('ishl', a, ('find_lsb', b))),
# Is three times a number ever 1?
(('ieq', ('imul', a, 3), 1), False),
# Does adding zero change a float?
(('fadd', a, 0.0), a),
`;

/** Of a longer list, only the rules that need a look are shown. */
const SHOWN = 200;

export function RulesDialog({ onClose, step = 0 }: DialogProps): JSX.Element {
  const options = () => work.peek().steps[step]?.options;
  const [text, setText] = useState(() => asEdited(options()?.[RULES]));
  const { read, hasFailed, verdicts } = useJudging(text);
  const { parent, reveal, prepend } = useRulesEditor({
    label: "Rules",
    example: "(('imul', a, 2), ('ishl', a, 1)),",
    text,
    read,
    onChange(rules) {
      editStep(step, { options: { ...options(), [RULES]: rules } });
      setText(rules);
    },
  });
  return (
    <Dialog title="Rules" onClose={onClose}>
      <p class="quiet">
        Write them as in Mesa's <code>nir_opt_algebraic.py</code>, or paste that file. Each is
        judged at every size that it allows, with denormals kept and any NaN equal to any NaN. A
        lowering in NIR goes here too: <code>{"expand %r = ineg %x { yield isub 0, %x }"}</code>
      </p>
      <div class="rules">
        <div class="editor rules-editor" ref={parent} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard */}
        <section class="rule-list" aria-label="Verdicts" tabIndex={0}>
          {hasFailed && (
            <p class="banner error">
              The prover stopped, or could not be loaded. Your rules are kept.
            </p>
          )}
          {read && <Verdicts read={read} verdicts={verdicts} reveal={reveal} />}
          {read?.text.trim() === "" && (
            <button type="button" class="button" onClick={() => prepend(EXAMPLES)}>
              Start with three examples
            </button>
          )}
        </section>
      </div>
    </Dialog>
  );
}

function Verdicts({
  read,
  verdicts,
  reveal,
}: {
  read: RuleList;
  verdicts: Judging["verdicts"];
  reveal: (place: TextRange) => void;
}): JSX.Element {
  const standingOf = ({ key }: { key: string }) =>
    verdicts.get(key)?.judgement.verdict ?? "waiting";
  const having = (standing: string) => read.rules.filter((rule) => standingOf(rule) === standing);
  const counts = ["proved", "tested", "wrong", "skipped", "waiting"]
    .filter((standing) => having(standing).length > 0)
    .map((standing) => `${count(having(standing).length)} ${standing}`);
  const isLong = read.rules.length > SHOWN;
  const shown = isLong
    ? ["wrong", "skipped", "tested"].flatMap(having).slice(0, SHOWN)
    : read.rules;
  return (
    <>
      <h3 aria-live="polite">{counts.join(", ") || "No rules yet"}</h3>
      {read.computed > 0 && (
        <p class="quiet">Python would have to compute {counted(read.computed, "more rule")}.</p>
      )}
      {isLong && (
        <p class="quiet">
          At most {SHOWN} of those that are not proved are listed, the wrong ones first.
        </p>
      )}
      <ul>
        <Mistakes problems={read.problems} reveal={reveal} />
        {shown.map((rule) => (
          <RuleRow
            rule={rule}
            verdict={verdicts.get(rule.key)}
            onReveal={() => reveal(rule.place)}
          />
        ))}
      </ul>
    </>
  );
}
