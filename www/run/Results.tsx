import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ProblemList } from "../code/ProblemList";
import { demonstration } from "../state/runs";
import { SIDES, type Side } from "../state/selection";
import { Message } from "../ui/Message";
import { scrollTo } from "../ui/scroll";
import type { Agreement, MemoryView, RunAnswer } from "../wasm/workbench";
import { BoundsDrawing, FloatDrawing } from "./Drawings";
import { PrintfDrawing } from "./PrintfDrawing";

/** What each side left in memory, with the differences marked. */
export function Results({ run }: { run: RunAnswer }): JSX.Element {
  const has = (test: (side: Side) => unknown) => SIDES.some(test);
  // A discard, or a side that did not finish, shows in no memory.
  const badges = ["same", run.printf, ...run.memory.map(({ agreement }) => agreement)];
  const unexplained = badges.includes(run.agreement) ? undefined : run.agreement;
  // A demonstration's text is not the editor's.
  const problemsOf = (side: Side) =>
    run[side].problems.map((problem) =>
      demonstration.value ? { ...problem, place: undefined } : problem,
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="run-results" aria-label="Results" tabIndex={0}>
      {has((side) => run[side].problems.length) && (
        <Pair title="On the way" agreement={unexplained}>
          {(side) => (
            <>
              {run[side].problems.length === 0 && <p class="quiet">Nothing went wrong.</p>}
              <ProblemList problems={problemsOf(side)} label={`Warnings ${side}`} />
              {run[side].outOfBounds.map((access) => (
                <BoundsDrawing access={{ ...access, description: "" }} />
              ))}
            </>
          )}
        </Pair>
      )}
      {has((side) => run[side].printed) && (
        <Pair title="printf buffer" agreement={run.printf}>
          {(side) => run[side].printed && <PrintfDrawing buffer={run[side].printed} />}
        </Pair>
      )}
      {run.memory.map((memory) => (
        <Pair title={memory.title} agreement={memory.agreement}>
          {(side) => <Memory memory={memory} side={side} />}
        </Pair>
      ))}
      {run.memory.length === 0 && !has((side) => run[side].printed) && (
        <p class="quiet run-empty">Neither side wrote any result.</p>
      )}
    </section>
  );
}

interface PairProps {
  title: string;
  agreement?: Agreement | undefined;
  children: (side: Side) => ComponentChildren;
}

function Pair({ title, agreement = "not compared", children }: PairProps): JSX.Element {
  return (
    <div class="run-pair">
      <h3>
        <Message text={title} />
        {agreement !== "not compared" && <span data-agreement={agreement}>{agreement}</span>}
      </h3>
      {SIDES.map((side) => (
        <div data-side={side}>{children(side)}</div>
      ))}
    </div>
  );
}

function Memory({ memory, side }: { memory: MemoryView; side: Side }): JSX.Element {
  const index = side === "before" ? 0 : 1;
  const cells = memory.rows.flatMap((row) => row.cells);
  const longest = Math.max(0, ...cells.map((cell) => cell[side].length));
  const named = useRef<HTMLTableCellElement>(null);
  const place = cells.findIndex((cell) => cell.isNamed);
  useEffect(() => {
    // While someone types the inputs, those stay in view.
    if (side === "after" && !document.activeElement?.closest(".run-inputs"))
      scrollTo(named.current, 40);
  }, [memory.title, place]);
  return (
    <>
      <table class="memory" style={{ "--longest": longest }}>
        {memory.rows.map(({ offset, cells }) => (
          <tr>
            {offset && <th scope="row">{offset}</th>}
            {cells.map((cell) => (
              <td
                class={cell.isWritten[index] ? "written" : ""}
                {...(cell.isNamed && {
                  ref: named,
                  "aria-current": true,
                  title: "The verdict is about this one",
                })}
              >
                {cell.differs ? <mark>{cell[side]}</mark> : cell[side]}
              </td>
            ))}
          </tr>
        ))}
      </table>
      {memory.omitted > 0 && (
        <p class="quiet">and {memory.omitted.toLocaleString("en")} more rows</p>
      )}
      {memory.floats && <FloatDrawing float={memory.floats[index]} />}
    </>
  );
}
