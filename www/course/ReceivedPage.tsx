import type { JSX } from "preact";
import { Icon } from "../ui/Icon";
import { Message } from "../ui/Message";
import { counted, sentence } from "../ui/words";
import type { Attempt, HandIn } from "../wasm/workbench";
import { received } from "./address";
import { saveHandIn } from "./handIn";

/** For a link that opens no lesson: it is a hand-in, or it cannot be read. */
export function ReceivedPage(): JSX.Element {
  const { handIn, failure } = received.value ?? {};
  if (!handIn && !failure) return <p class="loading">Opening the link…</p>;
  return (
    <main class="contents received">
      {handIn ? (
        <HandInSheet {...handIn} />
      ) : (
        <div role="alert">
          <h2>This link cannot be opened</h2>
          <p>
            <Message text={sentence(failure ?? "")} />
          </p>
        </div>
      )}
    </main>
  );
}

function HandInSheet(handIn: HandIn): JSX.Element {
  const { name, lesson, answers } = handIn;
  return (
    <div>
      <p class="eyebrow">A hand-in, not yet graded</p>
      <h2>{name}</h2>
      <p>
        {counted(answers.length, "answer")} to “<bdi>{lesson}</bdi>”. To grade it, open the lesson
        in the <a href="?lesson&write">editor</a>, choose <i>Grade</i> and paste this link.
      </p>
      <button type="button" class="button outlined" onClick={() => saveHandIn(handIn)}>
        <Icon name="download" />
        Save as a file
      </button>
      {answers.map(({ step, choice, attempt }) => (
        <section>
          <h3>{step}</h3>
          {choice !== undefined && <p>Predicted: {choice}</p>}
          {attempt && <AttemptListing {...attempt} />}
        </section>
      ))}
    </div>
  );
}

function AttemptListing({ input, steps, runInputs }: Attempt): JSX.Element {
  const passes = steps
    .filter(({ on }) => on)
    .map(({ pass, options }) => {
      const settings = Object.entries(options).map((option) => option.join("="));
      return settings.length > 0 ? `${pass}(${settings.join(", ")})` : pass;
    });
  return (
    <div class="prose">
      <pre>
        <code>{input.trimEnd()}</code>
      </pre>
      {passes.length > 0 && (
        <p>
          Passes: <code>{passes.join(", ")}</code>
        </p>
      )}
      {runInputs && (
        <p>
          Inputs: <code>{runInputs}</code>
        </p>
      )}
    </div>
  );
}
