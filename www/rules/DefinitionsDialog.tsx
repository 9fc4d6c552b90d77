import type { JSX } from "preact";
import { useJob } from "../engine/jobs";
import { workbench } from "../engine/workers";
import type { DialogProps } from "../state/dialogs";
import { definitions, edit } from "../state/work";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/words";
import { asEdited, useRulesEditor } from "./editor";
import { Mistakes } from "./Mistakes";
import "./rules.css";

/** Gives a meaning to ops that nirlab lacks. */
export function DefinitionsDialog({ onClose }: DialogProps): JSX.Element {
  const text = asEdited(definitions.value);
  const read = useJob(
    async (job) => {
      const problems = await job.ask(workbench, (api) => api.mistakesInDefinitions(text));
      return problems && { text, problems };
    },
    [text],
  );
  const { parent, reveal } = useRulesEditor({
    label: "Definitions",
    example: "expand %r = @twice_xyz (%x) { yield iadd %x, %x }",
    text,
    read,
    onChange: (definitions) => edit({ definitions }),
  });
  const problems = read?.problems ?? [];
  return (
    <Dialog title="Definitions of ops" onClose={onClose}>
      <p class="quiet">
        Say in common NIR what each of your driver’s ops does. Runs, checks and blame replace the
        ops by that code, and a link takes it along.
      </p>
      <div class="rules">
        <div class="editor rules-editor" ref={parent} />
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard */}
        <section class="rule-list" aria-label="Mistakes" tabIndex={0}>
          <h3 aria-live="polite">
            {read && (problems.length > 0 ? counted(problems.length, "mistake") : "No mistakes")}
          </h3>
          <ul>
            <Mistakes problems={problems} reveal={reveal} />
          </ul>
        </section>
      </div>
    </Dialog>
  );
}
