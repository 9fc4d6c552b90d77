import type { JSX } from "preact";
import { type Job, useJob } from "../engine/jobs";
import { askRunner } from "../engine/subjects";
import { RUNNER_FAILED } from "../engine/workers";
import { verdict } from "../state/checking";
import { answered } from "../state/results";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { copy, download } from "../ui/transfer";
import { sentence } from "../ui/words";
import type { Work } from "../wasm/workbench";

/** The comment at the top of the test has them all. */
const MAX_SHOWN = 5;

async function writeTest(job: Job, asked: Work, hasVerdict: boolean) {
  const reply = await askRunner(job, "checks", asked, (runner) =>
    runner.mesaTest(asked, hasVerdict),
  );
  return reply ?? { Err: RUNNER_FAILED };
}

/** The reproducer as C++ for Mesa's own test suite. */
export function MesaTest(): JSX.Element {
  const asked = answered.value?.work;
  // Once the check has a counterexample, the test is written again with it.
  const hasFault = verdict.value?.state === "differs";
  const written = useJob(
    async (job) => asked && { asked, reply: await writeTest(job, asked, hasFault) },
    [asked, hasFault],
  );
  const outcome = written?.asked === asked ? written?.reply : undefined;
  const test = outcome && "Ok" in outcome ? outcome.Ok : undefined;
  return (
    <>
      <p class="quiet">
        It builds the shader with <code>nir_builder</code>, runs Mesa’s own passes, and validates
        after each. Where it can, it asserts the values of a counterexample. It goes in{" "}
        <code>src/compiler/nir/tests</code>.
      </p>
      {outcome && "Err" in outcome && (
        <p class="report-alert error" role="alert">
          There is no test, because {outcome.Err}.
        </p>
      )}
      <Remarks kind="error" messages={test?.gaps} />
      <Remarks kind="note" messages={test?.notes} />
      <label class="report-field">
        C++ for Mesa
        <textarea
          class="report-preview tall"
          readOnly
          wrap="off"
          value={test?.code ?? ""}
          placeholder={outcome ? "" : "Writing…"}
        />
      </label>
      <div class="report-actions">
        <button
          type="button"
          class="button primary"
          disabled={!test}
          onClick={() => test && download(test.code, "reproducer_tests.cpp")}
        >
          <Icon name="download" />
          Save test
        </button>
        <button
          type="button"
          class="button"
          disabled={!test}
          onClick={() => test && copy(test.code, "Test copied.")}
        >
          <Icon name="copy" />
          Copy test
        </button>
      </div>
    </>
  );
}

function Remarks({ kind, messages = [] }: { kind: string; messages?: string[] }) {
  if (messages.length === 0) return null;
  const hidden = messages.length - MAX_SHOWN;
  return (
    <ul class={`report-alert ${kind}`}>
      {messages.slice(0, MAX_SHOWN).map((message) => (
        <li>
          <Message text={sentence(message)} />
        </li>
      ))}
      {hidden > 0 && <li>The top of the test lists {hidden} more.</li>}
    </ul>
  );
}
