import type { JSX } from "preact";
import { SourceLine } from "../code/SourceLine";
import { applyFix, type Checking, restartCheck, stopCheck, verdict } from "../state/checking";
import { openDialog } from "../state/dialogs";
import { loadCounterexample } from "../state/runs";
import { stepName } from "../state/steps";
import { currentSteps, definitions, edit } from "../state/work";
import { Icon, type IconName } from "../ui/Icon";
import { Message } from "../ui/Message";
import { count, sentence } from "../ui/words";
import "./verdict.css";

const ICONS: Record<Checking["state"], IconName> = {
  checking: "play",
  stopped: "stop",
  noDifference: "check",
  cannotTell: "help",
  differs: "warning",
};

/** What the checker says of the passes that are on. */
export function Verdict(): JSX.Element | null {
  const report = verdict.value;
  if (!report) return null;
  const isRounding = report.state === "differs" && report.rounding;
  return (
    <section
      class="verdict"
      data-state={isRounding ? "rounding" : report.state}
      aria-label="Verdict"
    >
      <header>
        <Icon name={isRounding ? "help" : ICONS[report.state]} />
        <h2 aria-live="polite">{headline(report)}</h2>
        {report.state === "checking" && (
          <button type="button" class="link" onClick={stopCheck}>
            Stop
          </button>
        )}
        {report.state === "stopped" && (
          <button type="button" class="link" onClick={restartCheck}>
            Check again
          </button>
        )}
      </header>
      <Details report={report} />
      <Definitions stub={report.state === "cannotTell" ? report.stub : undefined} />
    </section>
  );
}

/** Leads to the definitions of ops, if there are any or one is missing. */
function Definitions({ stub }: { stub: string | undefined }): JSX.Element | null {
  if (!stub && !definitions.value.trim()) return null;
  const open = () => {
    if (stub) edit({ definitions: `${definitions.value.trimEnd()}\n\n${stub}\n`.trimStart() });
    openDialog("definitions");
  };
  return (
    <div class="verdict-actions">
      <button type="button" class="link" onClick={open}>
        {stub ? "Define this op" : "Edit the definitions"}
      </button>
    </div>
  );
}

/** Of the step at this position among those that are on. */
function nameOf(position: number): string | undefined {
  const steps = currentSteps.value;
  const step = steps.filter(({ on }) => on)[position];
  return step && stepName(steps, steps.indexOf(step));
}

function headline(report: Checking): string {
  switch (report.state) {
    case "checking":
      return "Checking…";
    case "stopped":
      return "Check stopped";
    case "noDifference":
      return report.proved ? "Proved" : `No difference in ${count(report.runs)} runs`;
    case "cannotTell":
      return "Cannot tell";
    case "differs":
      if (report.rounding) return "Differs only in rounding";
      return report.pass ? `Differs after ${nameOf(report.pass[0]) ?? report.pass[1]}` : "Differs";
  }
}

function Details({ report }: { report: Checking }): JSX.Element | null {
  if (report.state === "cannotTell") {
    return (
      <p>
        <Message text={sentence(report.reason)} />
      </p>
    );
  }
  if (report.state === "noDifference" && report.proved) {
    return (
      <p class="quiet">
        No difference in {count(report.runs)} runs, and none {report.proved}.
      </p>
    );
  }
  if (report.state === "noDifference" && report.assumptions) {
    return (
      <p class="quiet">
        <Message text={report.assumptions.map(sentence).join(" ")} />
      </p>
    );
  }
  if (report.state === "checking" && report.pass) {
    return (
      <p>
        {report.pass}, run {report.runs}
      </p>
    );
  }
  if (report.state !== "differs") return null;
  const { message, inputs, pass, fix, source } = report;
  return (
    <>
      <p>
        {fix && "A known hole in the pass as published. "}
        <Message text={sentence(message)} /> {source && <SourceLine place={source} />}
      </p>
      <div class="verdict-actions">
        <button type="button" class="link" onClick={() => loadCounterexample(inputs)}>
          Load counterexample
        </button>
        {pass && fix && (
          <button type="button" class="link" onClick={() => applyFix(pass[0], fix)}>
            Switch to Corrected
          </button>
        )}
        {!fix && (
          <button type="button" class="link" onClick={() => openDialog("report")}>
            Reduce and report
          </button>
        )}
      </div>
    </>
  );
}
