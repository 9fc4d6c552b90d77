import type { ComponentChildren, JSX } from "preact";
import { ProblemList } from "../code/ProblemList";
import { SIDES, type Side } from "../state/selection";
import { Message } from "../ui/Message";
import type { MemoryView, RunAnswer } from "../wasm/workbench";
import { BoundsDrawing, FloatDrawing } from "./Drawings";
import { PrintfDrawing } from "./PrintfDrawing";

/** What each side left in memory, with the differences marked. */
export function Results({ run }: { run: RunAnswer }): JSX.Element {
  const has = (test: (side: Side) => unknown) => SIDES.some(test);
  const [printedBefore, printedAfter] = SIDES.map((side) =>
    JSON.stringify(run[side].printed?.records ?? []),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section class="run-results" aria-label="Results" tabIndex={0}>
      {has((side) => run[side].problems.length) && (
        <Pair title="On the way">
          {(side) => (
            <>
              {run[side].problems.length === 0 && <p class="quiet">Nothing went wrong.</p>}
              <ProblemList problems={run[side].problems} label={`Warnings ${side}`} />
              {run[side].outOfBounds.map((access) => (
                <BoundsDrawing access={{ ...access, description: "" }} />
              ))}
            </>
          )}
        </Pair>
      )}
      {has((side) => run[side].printed) && (
        <Pair title="printf buffer" differs={printedBefore !== printedAfter}>
          {(side) => run[side].printed && <PrintfDrawing buffer={run[side].printed} />}
        </Pair>
      )}
      {run.memory.map((memory) => (
        <Pair
          title={memory.title}
          differs={memory.rows.some((row) => row.cells.some((cell) => cell.differs))}
        >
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
  /** Left out for what is not compared. */
  differs?: boolean;
  children: (side: Side) => ComponentChildren;
}

function Pair({ title, differs, children }: PairProps): JSX.Element {
  return (
    <div class="run-pair">
      <h3>
        <Message text={title} />
        {differs !== undefined && (
          <span class={differs ? "differs" : "same"}>{differs ? "differs" : "same"}</span>
        )}
      </h3>
      {SIDES.map((side) => (
        <div data-side={side}>{children(side)}</div>
      ))}
    </div>
  );
}

function Memory({ memory, side }: { memory: MemoryView; side: Side }): JSX.Element {
  const index = side === "before" ? 0 : 1;
  return (
    <>
      <table class="memory">
        {memory.rows.map(({ offset, cells }) => (
          <tr>
            {offset && <th scope="row">{offset}</th>}
            {cells.map((cell) => (
              <td class={cell.isWritten[index] ? "written" : ""}>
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
