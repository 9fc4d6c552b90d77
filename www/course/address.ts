// Where in the course the student is. The address says so: `?lesson=frexp&step=3`.
// Homework has no name, and is itself in the address: `?lesson&step=3#lesson-v1.…`.

import { computed, signal } from "@preact/signals";
import type { TargetedMouseEvent } from "preact";
import { computedLater } from "../engine/jobs";
import { isGuest, pageAddress } from "../state/embedding";
import type { LessonStep } from "../wasm/workbench";
import { type CourseLesson, course } from "./lessons";
import { receive } from "./received";

export interface LessonPosition {
  lesson: CourseLesson;
  step: LessonStep;
  /** The step's position, from 0. */
  index: number;
}

const address = signal(new URL(location.href));

function readAddress(): void {
  address.value = new URL(location.href);
}

const parameter = (name: string) => computed(() => address.value.searchParams.get(name));

addEventListener("popstate", readAddress);

export const wantedName = parameter("lesson");
const wantedStep = parameter("step");

/** Empty, unless the address holds a lesson or a hand-in. */
export const wantedFragment = computed(() => (wantedName.value ? "" : address.value.hash));

/** What came before stays on view while a link is read, so that a preview does not flicker. */
export const received = computedLater(async (job) =>
  wantedFragment.value ? receive(job, wantedFragment.value) : undefined,
);

/** Missing on the list of lessons. */
export const place = computed<LessonPosition | undefined>(() => {
  const lesson = wantedFragment.value
    ? received.value?.lesson
    : course.value?.lessons.find(({ name }) => name === wantedName.value);
  const number = Number(wantedStep.value);
  const index = lesson?.steps[number - 1] ? number - 1 : 0;
  const step = lesson?.steps[index];
  return lesson && step && { lesson, step, index };
});

/** Without a lesson, it is the address of the list. */
export function addressOf(lesson?: CourseLesson, index = 0): string {
  const step = index > 0 ? `&step=${index + 1}` : "";
  if (lesson?.fragment) return `${pageAddress}?lesson${step}${lesson.fragment}`;
  return `${pageAddress}?lesson${lesson ? `=${encodeURIComponent(lesson.name)}` : ""}${step}`;
}

// Each history entry counts how far back the playground is, if the visitor came from there.
const cameFromPlayground =
  document.referrer.split("#")[0] === pageAddress && history.length > 1 && !isGuest;
if (history.state === null && cameFromPlayground) history.replaceState({ depth: 1 }, "");

/** Back leads out of a lesson, and not through its steps. */
export function go(link: string): void {
  const target = new URL(link);
  const embed = new URLSearchParams(location.search).get("embed");
  if (embed !== null) target.searchParams.set("embed", embed);
  const depth: number | undefined = history.state?.depth;
  const isSameLesson =
    target.searchParams.get("lesson") === wantedName.value && target.hash === wantedFragment.value;
  if (isGuest || isSameLesson) {
    history.replaceState(history.state, "", target);
  } else {
    history.pushState({ depth: depth && depth + 1 }, "", target);
  }
  readAddress();
}

export function moveBy(steps: number): void {
  const { lesson, index = 0 } = place.value ?? {};
  if (lesson?.steps[index + steps]) go(addressOf(lesson, index + steps));
}

const isPlainClick = (event: MouseEvent) => !(event.ctrlKey || event.metaKey || event.shiftKey);

/** For a link within the course, which needs no new page. */
export function follow(event: TargetedMouseEvent<HTMLAnchorElement>): void {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  go(event.currentTarget.href);
}

/** For the link to the playground. Going back finds this tab's work, whatever other tabs did. */
export function leave(event: MouseEvent): void {
  const depth: number | undefined = history.state?.depth;
  if (!depth || !isPlainClick(event)) return;
  event.preventDefault();
  history.go(-depth);
}
