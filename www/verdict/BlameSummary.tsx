import type { JSX } from "preact";
import { type Blame, blame, firstFault, startBlame, stopBlame } from "../state/blame";
import { openDialog } from "../state/dialogs";
import { choose, shaders } from "../state/log";
import { refresh } from "../state/results";
import { loadCounterexample } from "../state/runs";
import { work } from "../state/work";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { reserveClipboard } from "../ui/transfer";
import { count, counted, sentence } from "../ui/words";
import type { StepVerdict } from "../wasm/workbench";
import "./verdict.css";

/** How the check of a whole log stands, and the first pass at fault. */
export function BlameSummary(): JSX.Element | null {
  const [state, fault] = [blame.value, firstFault.value];
  if (!state) return null;
  const { status, steps, total, inputs } = state;
  const isClean = status === "done" && !fault && !tally(state).has("cannot tell");
  const isChecking = status === "checking";
  const own = work.value.runInputs;
  return (
    <section
      class="verdict blame"
      data-state={fault ? "differs" : isClean ? "noDifference" : "open"}
      aria-label="Blame"
    >
      <header>
        <Icon name={fault ? "warning" : isClean ? "check" : isChecking ? "play" : "help"} />
        <h2 aria-live="polite">{headline(state, fault)}</h2>
        {status !== "done" && (
          <button
            type="button"
            class="link"
            onClick={() => (isChecking ? stopBlame() : startBlame(inputs))}
          >
            {isChecking ? "Stop" : "Start"}
          </button>
        )}
      </header>
      {isChecking && (
        <div>
          <progress aria-label="Steps checked" max={total} value={steps.size} />
        </div>
      )}
      {fault && <Fault fault={fault} />}
      <p class="quiet">
        <Message text={summary(state)} />{" "}
        {own && own !== inputs && own !== fault?.inputs && (
          <button type="button" class="link" onClick={() => startBlame(own)}>
            Use the inputs of the Run tab
          </button>
        )}{" "}
        {inputs && (
          <button type="button" class="link" onClick={() => startBlame()}>
            Use generated inputs
          </button>
        )}
      </p>
    </section>
  );
}

function headline({ status }: Blame, fault: StepVerdict | undefined): string {
  if (fault) {
    const pass = shaders.value?.shaders[fault.shader]?.label ?? `dump ${fault.shader + 1}`;
    return `First at fault: ${pass}`;
  }
  if (status === "checking") return "Checking each pass…";
  return status === "done" ? "No pass found at fault" : "Not all passes are checked";
}

function tally({ steps }: Blame): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { verdict } of steps.values()) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  return counts;
}

function summary(state: Blame): string {
  const { status, steps, total, inputs } = state;
  if (typeof status === "object") return sentence(status.failure);
  if (status === "waiting") return `This large log has ${counted(total, "step")}.`;
  const done = `${status === "done" ? "" : `${count(steps.size)} of `}${counted(total, "step")}`;
  const counts = [...tally(state)].map(([verdict, number]) => `${verdict} ${count(number)}`);
  const heading = inputs ? `${done} on your inputs` : done;
  return sentence([heading, counts.join(", ")].filter(Boolean).join(": "));
}

function Fault({ fault }: { fault: StepVerdict }): JSX.Element {
  const { shader, reason, inputs = "" } = fault;
  const showStep = async () => {
    await choose({ shader, against: shaders.value?.shaders[shader]?.previous });
    await refresh();
  };
  const showCounterexample = async () => {
    await showStep();
    loadCounterexample(inputs);
  };
  const report = async () => {
    const clipboard = reserveClipboard();
    await showStep();
    openDialog("report", { reduces: true, clipboard });
  };
  return (
    <>
      <p>
        <Message text={sentence(reason)} />
      </p>
      <div class="verdict-actions">
        <button type="button" class="link" onClick={showCounterexample}>
          Show the step
        </button>
        <button type="button" class="link" onClick={report}>
          Reduce it and report
        </button>
      </div>
    </>
  );
}
