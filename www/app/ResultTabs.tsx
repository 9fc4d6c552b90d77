import { computed } from "@preact/signals";
import type { JSX, TargetedKeyboardEvent } from "preact";
import { outline } from "../state/results";
import { currentTab, currentView, setView } from "../state/work";
import type { Tab } from "../wasm/nirlab";

const TABS: [Tab, string][] = [
  ["changes", "Changes"],
  ["run", "Run"],
  ["graph", "Graph"],
  ["picture", "Picture"],
];

/** Only a fragment shader has a picture. A dump that names no stage may be one. */
export const tabs = computed(() => {
  const stage = outline.value?.shaders[currentView.value.shader]?.stage ?? "MESA_SHADER_FRAGMENT";
  const hasPicture = stage === "MESA_SHADER_FRAGMENT" || currentTab.value === "picture";
  return TABS.filter(([tab]) => tab !== "picture" || hasPicture);
});

export function ResultTabs(): JSX.Element {
  const shown = tabs.value;
  const current = shown.findIndex(([tab]) => tab === currentTab.value);
  const move = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>) => {
    const step = { ArrowRight: 1, ArrowLeft: shown.length - 1 }[key];
    if (!step) return;
    const next = currentTarget.children[(current + step) % shown.length] as HTMLElement;
    next.focus({ preventScroll: true });
    next.click();
  };
  return (
    <div class="result-tabs" role="tablist" aria-label="Views of the result" onKeyDown={move}>
      {shown.map(([tab, label], index) => (
        <button
          type="button"
          role="tab"
          id={`tab-${tab}`}
          aria-selected={index === current}
          tabIndex={index === current ? 0 : -1}
          onClick={() => setView({ tab })}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
