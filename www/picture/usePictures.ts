// The pictures, kept in step with the result for as long as one is on view.

import { batch, computed, useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { type Job, useJob } from "../engine/jobs";
import { leaves, readTree, withLeaf, writeTree } from "../state/json";
import { lastGood } from "../state/results";
import { selection } from "../state/selection";
import { edit, work } from "../state/work";
import { Crew } from "./crew";
import { type Pictures, paintOnce, play, type Subject } from "./painting";

/** What the one button under a picture does now. */
export interface Command {
  name: "Stop" | "Draw" | "Play" | "Pause";
  run: () => void;
}

export interface LivePictures extends Pictures {
  /** The inputs of the work, with the time that is on view. */
  given: string;
  command: Command | undefined;
}

/** A picture that takes longer would not move, even when it is coarse. */
const LIGHT_MS = 2_000;

const runInputs = computed(() => work.value.runInputs ?? "");

export function usePictures(which: "all" | "result only"): LivePictures {
  const pictures = useSignal<Pictures>({ sheets: {}, inputs: "", members: [], notes: [] });
  const mode = useSignal<"still" | "stopped" | "playing">("still");
  const selected = which === "all" && selection.value;
  const causes = [lastGood.value, runInputs.value, selected];
  // Stop holds only for the picture that it has stopped.
  useLayoutEffect(() => {
    if (mode.value === "stopped") mode.value = "still";
  }, causes);
  // A slider sets the time too.
  useLayoutEffect(() => {
    pictures.value = { ...pictures.value, seconds: undefined };
  }, [runInputs.value]);

  const paint = async (job: Job) => {
    const asked = lastGood.value?.work;
    pictures.value = { ...pictures.value, progress: undefined };
    if (!asked || mode.value === "stopped") return;
    const crew = new Crew(job, asked, runInputs.value);
    const scene = await crew.start();
    // What is on view stays there until its successor has something to show, but no longer counts.
    const outdated = Object.entries(pictures.value.sheets).map(([name, old]) => [
      name,
      { ...old, stage: "outdated" },
    ]);
    const [refusal, clock] = typeof scene === "string" ? [scene] : [undefined, scene.clock];
    const hasOneSide = typeof scene !== "string" && scene.hasOneSide;
    const sheets = Object.fromEntries(outdated);
    pictures.value = { ...pictures.value, refusal, clock, hasOneSide, sheets };
    if (typeof scene === "string") return;

    const subjects: Subject[] = [{ name: "after", isAfter: true, line: undefined }];
    if (!hasOneSide && which === "all")
      subjects.push({ name: "before", isAfter: false, line: undefined });
    if (selected)
      subjects.unshift({
        name: "value",
        isAfter: selected.side === "after",
        line: selected.line,
      });

    if (mode.value !== "playing") return paintOnce(job, crew, subjects, pictures);
    const { seconds, inputs } = pictures.value;
    const from = seconds ?? timeIn(runInputs.value, clock) ?? timeIn(inputs, clock) ?? 0;
    if (clock) await play(job, crew, subjects, pictures, from);
    pause();
  };
  useJob(paint, [...causes, mode.value]);

  const pause = () =>
    batch(() => {
      mode.value = "still";
      if (pictures.value.seconds !== undefined) edit({ runInputs: withTime(pictures.value) });
    });
  const switchTo = (name: Command["name"], next: typeof mode.value): Command => ({
    name,
    run: () => {
      mode.value = next;
    },
  });
  const command = (): Command | undefined => {
    const { progress, millis = Infinity, inputs, clock } = pictures.value;
    if (mode.value === "playing") return { name: "Pause", run: pause };
    if (mode.value === "stopped") return switchTo("Draw", "still");
    if (progress !== undefined) return switchTo("Stop", "stopped");
    const canPlay = millis < LIGHT_MS && timeIn(inputs, clock) !== undefined;
    return canPlay ? switchTo("Play", "playing") : undefined;
  };
  return { ...pictures.value, given: withTime(pictures.value), command: command() };
}

function timeIn(inputs: string, clock: string | undefined): number | undefined {
  const lists = leaves(readTree(inputs) ?? {});
  const found = lists.find(
    ([[space, name, type]]) => space === "uniforms" && name === clock && type === "f32",
  );
  return found && (Number(found[1][0]) || 0);
}

function withTime({ clock, seconds }: Pictures): string {
  if (!clock || seconds === undefined) return runInputs.value;
  return writeTree(
    withLeaf(readTree(runInputs.value), ["uniforms", clock], { f32: [String(seconds)] }),
  );
}
