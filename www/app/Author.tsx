import { effect, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { DraftMenu } from "../author/DraftMenu";
import { draft, migrateDrafts, resumeDraft, titleOf } from "../author/drafts";
import { mountEditor, revealLine } from "../author/editor";
import { openFiles, saveFile } from "../author/files";
import { copyLink, mistake } from "../author/handout";
import { MarksDialog } from "../author/MarksDialog";
import { Preview } from "../author/Preview";
import logo from "../logo.svg";
import { keepOffline } from "../offline/register";
import { openDialog } from "../state/dialogs";
import { areRecordsUnsaved } from "../state/records";
import { FileButton } from "../ui/Buttons";
import { focusSoon } from "../ui/focus";
import { Icon } from "../ui/Icon";
import { addDialogs } from "./Dialogs";
import { FormatSheet } from "./FormatSheet";
import { ThemeButton } from "./TopBar";
import "../author/author.css";

await migrateDrafts();
resumeDraft();
addDialogs({ format: FormatSheet, marks: MarksDialog });
void keepOffline();
effect(() => {
  document.title = `${titleOf(draft.value.markdown)} · a draft in nirlab`;
});
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") void openFiles([...event.dataTransfer.files]);
  });
}

/** A teacher's page: the Markdown of a lesson, beside what students will see of it. */
export function Author(): JSX.Element {
  /** The one side that a narrow screen shows. */
  const side = useSignal<"draft" | "preview">("draft");
  const [caretLine, setCaretLine] = useState(1);
  const reveal = (line: number) => {
    side.value = "draft";
    focusSoon(() => ({ focus: () => revealLine(line) }));
  };
  const labels = {
    draft: "Markdown",
    preview: mistake.value ? `Preview: mistake in line ${mistake.value.line}` : "Preview",
  };
  return (
    <>
      <AuthorBar />
      {areRecordsUnsaved.value && (
        <p class="banner warning" role="alert">
          The browser’s storage is full or switched off, so your changes end with the tab.
          <button type="button" class="link" onClick={saveFile}>
            Save this draft as a file
          </button>
        </p>
      )}
      <main class="author" aria-label="Editor of lessons" data-side={side.value}>
        <DraftPanel onCaret={setCaretLine} />
        <Preview caretLine={caretLine} onReveal={reveal} />
      </main>
      <nav class="tabs" aria-label="Panels">
        {(["draft", "preview"] as const).map((name) => (
          <button
            type="button"
            aria-pressed={side.value === name}
            onClick={() => {
              side.value = name;
            }}
          >
            {labels[name]}
          </button>
        ))}
      </nav>
    </>
  );
}

function AuthorBar(): JSX.Element {
  return (
    <header class="top-bar">
      <img src={logo} alt="" width="24" height="24" />
      <h1>nirlab</h1>
      <a class="button" href="?lesson" aria-label="Lessons">
        <Icon name="book" />
        <span class="wide-only">Lessons</span>
      </a>
      <span class="spacer" />
      <DraftMenu />
      <button type="button" class="button" aria-label="Grade" onClick={() => openDialog("marks")}>
        <Icon name="check" />
        <span class="wide-only">Grade</span>
      </button>
      <span class="wide-only">
        <ThemeButton />
      </span>
      <button type="button" class="button primary" onClick={copyLink}>
        <Icon name="link" />
        Share
      </button>
    </header>
  );
}

function DraftPanel({ onCaret }: { onCaret: (line: number) => void }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => mountEditor(parent.current ?? document.body, onCaret), []);
  return (
    <section class="panel draft" aria-label="Draft">
      <header class="panel-bar">
        <h2>Your lesson</h2>
        <span class="spacer" />
        <button
          type="button"
          class="button"
          aria-label="Format"
          onClick={() => openDialog("format")}
        >
          <Icon name="help" />
          <span class="wide-only">Format</span>
        </button>
        <FileButton icon="open" onPick={openFiles}>
          Open file
        </FileButton>
        <button type="button" class="button" aria-label="Save file" onClick={saveFile}>
          <Icon name="download" />
          <span class="wide-only">Save file</span>
        </button>
      </header>
      <div class="editor" ref={parent} />
    </section>
  );
}
