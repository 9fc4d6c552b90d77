import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { ProblemList } from "../code/ProblemList";
import { type Branch, leaves, readTree, withLeaf, writeTree } from "../state/json";
import { type Runs, setRunInputs, subject } from "./running";

/** A form with more fields than this is no help, and slow to draw. */
const MAX_FIELDS = 120;
const MAX_FORM_BYTES = 100_000;

/** The inputs of a run, as a form or as the JSON that the command line takes. */
export function InputsForm({ last, status }: Runs): JSX.Element {
  const wantsJson = useSignal(false);
  const given = subject.value.runInputs ?? "";
  // The filled-in inputs may be those of an earlier run.
  const json = !given || last?.given === given ? (last?.inputs ?? "") : given;
  const parsed = json.length <= MAX_FORM_BYTES ? readTree(json || "{}") : undefined;
  const tree =
    parsed && leaves(parsed).length <= MAX_FIELDS
      ? { workgroups: ["1", "1", "1"], ...parsed }
      : undefined;
  const asJson = wantsJson.value || !tree;
  const toggle = () => {
    wantsJson.value = !asJson;
  };
  return (
    <section class="run-inputs" aria-label="Inputs">
      <header class="run-bar">
        <h3>Inputs</h3>
        <span class="spacer" />
        <button type="button" class="button" disabled={!given} onClick={() => setRunInputs("")}>
          Defaults
        </button>
        <button
          type="button"
          class="button"
          aria-pressed={asJson}
          disabled={!tree}
          onClick={toggle}
        >
          JSON
        </button>
      </header>
      {asJson ? <JsonEditor json={json} /> : <Fields tree={tree} />}
      <ProblemList
        problems={typeof status === "object" ? [] : (last?.notes ?? [])}
        label="Notes on the inputs"
      />
    </section>
  );
}

/** What is being typed stays as typed until the focus leaves, however the engine writes it. */
function useDraft(value: string, commit: (text: string) => void) {
  const draft = useSignal<string>();
  return {
    value: draft.value ?? value,
    spellcheck: false,
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      draft.value = currentTarget.value;
      commit(currentTarget.value);
    },
    onBlur() {
      draft.value = undefined;
    },
  };
}

function JsonEditor({ json }: { json: string }): JSX.Element {
  return <textarea aria-label="Inputs as JSON" wrap="off" {...useDraft(json, setRunInputs)} />;
}

function Fields({ tree }: { tree: Branch }): JSX.Element {
  // A kind of memory has a group for each buffer. The other fields share one.
  const titleOf = (path: string[]) => path.slice(0, -1).slice(0, 2).join(" ");
  const fields = leaves(tree);
  const titles = new Set(fields.map(([path]) => titleOf(path)));
  return (
    <div class="run-fields">
      {[...titles].map((title) => (
        <fieldset key={title}>
          {title && <legend>{title}</legend>}
          {fields
            .filter(([path]) => titleOf(path) === title)
            .map(([path, leaf]) => (
              <Field key={path.join()} tree={tree} path={path} leaf={leaf} />
            ))}
        </fieldset>
      ))}
    </div>
  );
}

function Field({
  tree,
  path,
  leaf,
}: {
  tree: Branch;
  path: string[];
  leaf: string | string[];
}): JSX.Element {
  const commit = (text: string) => {
    const next = Array.isArray(leaf) ? text.split(/[\s,;[\]]+/).filter(Boolean) : text.trim();
    setRunInputs(writeTree(withLeaf(tree, path, next)));
  };
  return (
    <label>
      <span>
        {path
          .slice(path.length > 2 ? 2 : -1)
          .join(" ")
          .replaceAll("_", " ")}
      </span>
      <input
        type="text"
        aria-label={path.join(" ")}
        {...useDraft([leaf].flat().join(", "), commit)}
      />
    </label>
  );
}
