import type { JSX, TargetedKeyboardEvent } from "preact";
import { currentTab, setView } from "../state/work";
import type { Tab } from "../wasm/nirlab";

const TABS: [Tab, string][] = [
  ["changes", "Changes"],
  ["run", "Run"],
  ["graph", "Graph"],
  ["picture", "Picture"],
];

export function ResultTabs(): JSX.Element {
  const current = TABS.findIndex(([tab]) => tab === currentTab.value);
  const move = ({ key, currentTarget }: TargetedKeyboardEvent<HTMLElement>) => {
    const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
    if (!step) return;
    const next = currentTarget.children[(current + step) % TABS.length] as HTMLElement;
    next.focus();
    next.click();
  };
  return (
    <div class="result-tabs" role="tablist" aria-label="Views of the result" onKeyDown={move}>
      {TABS.map(([tab, label], index) => (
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
