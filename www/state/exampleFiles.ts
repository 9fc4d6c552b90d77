// An example is a reproducer file whose title follows its passes. They load after the first screen.

export interface Example {
  /** Its file's, as in `1-printf`. */
  name: string;
  title: string;
  pass: string;
  text: string;
}

const files = import.meta.glob<string>("../examples/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const EXAMPLES: Example[] = Object.entries(files)
  .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
  .map(([path, text]) => {
    const [, pass = "", title = ""] = text.match(/^(?:\/\/ passes: (\w+).*\n)?\/\/ (.*)/) ?? [];
    return { name: path.replace(/^.*\/|\.\w+$/g, ""), title, pass, text };
  });

/** What a visitor may have come for, and the numbers of the files that show it. */
const WISHES: [string, (number: number) => boolean][] = [
  ["Start from a shader", (number) => [0, 30, 31].includes(number)],
  ["Study one of the six lowerings", (number) => number <= 6],
  ["Reach a lowering from source", (number) => number >= 32 && number < 40],
  ["Follow a whole pipeline", (number) => [8, 14, 22].includes(number)],
  ["Hunt a driver's fault", (number) => number === 29],
  ["Study a textbook pass", (number) => number >= 40],
  ["Write a pass", (number) => [25, 27, 28].includes(number)],
  ["See what another pass does", () => true],
];

const wishOf = ({ name }: Example) => WISHES.find(([, has]) => has(Number.parseInt(name, 10)))?.[0];

export const GROUPS = WISHES.map(([title]) => ({
  title,
  examples: EXAMPLES.filter((example) => wishOf(example) === title),
}));
