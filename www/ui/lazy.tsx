import { signal } from "@preact/signals";
import type { ComponentType, JSX } from "preact";
import { useEffect } from "preact/hooks";

/** A component whose code is fetched when it is first shown. `name` reads as "the graph". */
export function lazy<Props extends object>(
  name: string,
  load: () => Promise<ComponentType<Props>>,
): (props: Props) => JSX.Element {
  const loaded = signal<ComponentType<Props>>();
  const failures = signal(0);
  const fetchCode = async () => {
    try {
      loaded.value = await load();
    } catch {
      failures.value += 1;
    }
  };
  return (props) => {
    useEffect(() => void fetchCode(), []);
    const Component = loaded.value;
    if (Component) return <Component {...props} />;
    if (failures.value === 0) return <p class="loading">Loading {name}…</p>;
    // A browser may remember a failed import, and a new release may have replaced the file.
    const hasRetried = failures.value > 1;
    return (
      <p class="banner error" role="alert">
        Could not load {name}. Check the connection; your work is kept.
        <button
          type="button"
          class="link"
          onClick={hasRetried ? () => location.reload() : fetchCode}
        >
          {hasRetried ? "Reload the page" : "Try again"}
        </button>
      </p>
    );
  };
}
