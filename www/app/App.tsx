import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { isCourse, isEmbedded } from "../state/embedding";
import { lazy } from "../ui/lazy";
import { BuildProgress } from "./BuildProgress";
import { Dialogs } from "./Dialogs";
import { StorageWarning } from "./EarlierWork";
import { runShortcut } from "./shortcuts";
import { TopBar } from "./TopBar";
import { Workspace } from "./Workspace";

const Course = lazy("the course", async () => (await import("./Course")).Course);
const EmbedBar = lazy("the embed", async () => (await import("../embed/EmbedBar")).EmbedBar);

export function App(): JSX.Element {
  useEffect(() => addEventListener("keydown", runShortcut), []);
  return (
    <>
      {import.meta.env.DEV && <BuildProgress />}
      {isCourse ? (
        <Course />
      ) : (
        <>
          {isEmbedded ? <EmbedBar /> : <TopBar />}
          <StorageWarning />
          <Workspace panels={["input", "passes", "result"]} />
        </>
      )}
      <Dialogs />
    </>
  );
}
