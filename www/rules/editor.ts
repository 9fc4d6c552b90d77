// A CodeMirror view for rules and expansions.

import { EditorView, placeholder } from "@codemirror/view";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { completion } from "../code/completion";
import { editing, underline } from "../code/editing";
import { workbench } from "../engine/workers";
import type { Problem, TextRange } from "../wasm/workbench";

interface Setup {
  label: string;
  example: string;
  text: string;
  onChange: (text: string) => void;
  /** The mistakes in some version of the text. */
  read: { text: string; problems: Problem[] } | undefined;
}

export interface RulesEditor {
  parent: RefObject<HTMLDivElement | null>;
  reveal: (place: TextRange) => void;
  prepend: (text: string) => void;
}

/** The editor has only one kind of line end, and positions must agree with it. */
export const asEdited = (text = ""): string => text.replace(/\r\n?/g, "\n");

const suggestions = completion(({ state, pos, explicit }) =>
  workbench.ask((api) => api.completeRules(state.doc.toString(), pos, explicit)),
);

export function useRulesEditor({ label, example, text, onChange, read }: Setup): RulesEditor {
  const [parent, editor] = [useRef<HTMLDivElement>(null), useRef<EditorView>(null)];
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? document.body,
      doc: text,
      extensions: [
        editing(label, () => "rules"),
        suggestions,
        EditorView.lineWrapping,
        placeholder(example),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && onChange(state.doc.toString()),
        ),
      ],
    });
    editor.current = view;
    view.focus();
    return () => view.destroy();
  }, []);
  useEffect(() => {
    const view = editor.current;
    if (!view || read?.text !== view.state.doc.toString()) return;
    const diagnostics = read.problems.flatMap(({ place, message }) =>
      place ? [{ ...place, severity: "error" as const, message }] : [],
    );
    underline(view, diagnostics);
  }, [read]);
  return {
    parent,
    reveal({ from }) {
      const anchor = Math.min(from, editor.current?.state.doc.length ?? 0);
      editor.current?.dispatch({ selection: { anchor }, scrollIntoView: true });
      editor.current?.focus();
    },
    prepend: (insert) => editor.current?.dispatch({ changes: { from: 0, insert } }),
  };
}
