import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { openExample } from "../state/examples";
import { listings } from "../state/listings";
import { comparison } from "../state/results";
import { selection } from "../state/selection";
import { edit, setView, work } from "../state/work";
import { Message } from "../ui/Message";
import { counted, sentence } from "../ui/words";
import { CodeList } from "./CodeList";
import { Figure, type Steering } from "./Figure";
import { differenceOf, pixelsOf, rangeOf, type Sheet } from "./sheet";
import { Uniforms } from "./Uniforms";
import { usePictures } from "./usePictures";
import "./picture.css";

/** A fragment shader as the interpreter draws it: before, after, and where the two differ. */
export function PicturePanel(): JSX.Element | null {
  const { sheets, refusal, inputs, given, members, notes, command, progress, hasOneSide } =
    usePictures("all");
  if (!comparison.value) return null;
  if (refusal) return <Refusal reason={refusal} />;
  const { before, after, value } = sheets;
  return (
    <div class="picture">
      <div class="picture-main">
        <div class="picture-figures">
          {/* With nothing to compare, "no pixel differs" would only mislead. */}
          {!hasOneSide && <Colours name="Before" sheet={before} />}
          <Colours
            name={hasOneSide ? "Picture" : "After"}
            sheet={after}
            command={command}
            progress={progress}
          />
          {selection.value ? (
            <Value sheet={value} />
          ) : (
            !hasOneSide && (
              <Difference before={before} after={after} isPlaying={command?.name === "Pause"} />
            )
          )}
        </div>
        <Uniforms inputs={inputs} given={given} members={members} />
        {notes.map((note) => (
          <p class="quiet">
            <Message text={sentence(note)} />
          </p>
        ))}
      </div>
      <CodeList />
    </div>
  );
}

function Refusal({ reason }: { reason: string }): JSX.Element {
  const showExample = async () => {
    await openExample("22-picture");
    setView({ tab: "picture" });
  };
  const isAboutInputs = work.value.runInputs && !/fragment shader|colour output/.test(reason);
  return (
    <p class="no-picture" role="status">
      No picture: <Message text={reason} />.{" "}
      <button
        type="button"
        class="link"
        onClick={isAboutInputs ? () => edit({ runInputs: "" }) : showExample}
      >
        {isAboutInputs ? "Use the default inputs" : "Open an example"}
      </button>
    </p>
  );
}

interface SheetProps {
  sheet: Sheet | undefined;
}

function Remark({ sheet }: SheetProps): JSX.Element | null {
  if (sheet?.failure) return <Message text={`Not drawn: ${sheet.failure}.`} />;
  if (!sheet?.undefinedPixels) return null;
  return (
    <>
      Undefined in {counted(sheet.undefinedPixels, "pixel")}, where each undefined value is taken as
      0.
    </>
  );
}

function Colours({
  name,
  sheet,
  ...steering
}: SheetProps & Steering & { name: string }): JSX.Element {
  const image = useMemo(() => (sheet && !sheet.failure ? pixelsOf(sheet) : undefined), [sheet]);
  return (
    <Figure name={name} image={image} stage={sheet?.stage} {...steering}>
      {steering.command?.name === "Draw" ? "Stopped before it was done." : <Remark sheet={sheet} />}
    </Figure>
  );
}

function Value({ sheet }: SheetProps): JSX.Element {
  const { side = "after", line = 0 } = selection.value ?? {};
  const drawn = useMemo(() => {
    if (!sheet || sheet.failure) return undefined;
    const range = rangeOf(sheet);
    return { image: pixelsOf(sheet, ...range), range: range.map((end) => +end.toPrecision(4)) };
  }, [sheet]);
  return (
    <Figure name="Value" image={drawn?.image} stage={sheet?.stage}>
      {drawn && (
        <>
          <code>{listings.value[side].line(line).match(/(%|\w+\.)\d+/)?.[0]}</code> {side}, when it
          last ran, from {drawn.range[0]} (dark) to {drawn.range[1]}.{" "}
        </>
      )}
      <Remark sheet={sheet} />
    </Figure>
  );
}

interface DifferenceProps extends Record<"before" | "after", Sheet | undefined> {
  isPlaying: boolean;
}

function Difference({ before, after, isPlaying }: DifferenceProps): JSX.Element {
  // A sharp picture always differs from a coarse one.
  const areSharp = before?.stage === "sharp" && after?.stage === "sharp";
  const found = useMemo(
    () => (areSharp && !before.failure && !after.failure ? differenceOf(before, after) : undefined),
    [before, after],
  );
  const { visible = 0, slight = 0 } = found ?? {};
  return (
    <Figure name="Difference" image={found?.image} stage={areSharp ? "sharp" : "outdated"}>
      {isPlaying && "Pause to compare."}
      {found && visible + slight === 0 && "No pixel differs."}
      {visible > 0 && `Visible in ${counted(visible, "pixel")}. `}
      {slight > 0 && `Too slight for 8 bits in ${counted(slight, "pixel")}.`}
    </Figure>
  );
}
