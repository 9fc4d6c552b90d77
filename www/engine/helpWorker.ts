// The editor's help, the graph, the course, homework and links: all that no result should wait for.

import { expose } from "comlink";
import type { Compiled, Fix, NodeSizes, Problem, Request } from "../wasm/workbench";
import init, {
  grade,
  handOut,
  isTried,
  keepAsPublished,
  languageOf,
  makeLink,
  markdownIn,
  NirDocument,
  Playground,
  packHandIn,
  readLesson,
  receive,
  refusalOfLesson,
} from "../wasm/workbench";

/** The input, and the two sides of the result. */
export type Source = "input" | "before" | "after";

const documents = new Map<Source, NirDocument>();

const api = {
  async start() {
    await init();
  },

  open(source: Source, text: string) {
    documents.get(source)?.free();
    // The help knows only NIR.
    if (languageOf(text)) documents.delete(source);
    else documents.set(source, new NirDocument(text));
  },

  help: (source: Source, at: number) => documents.get(source)?.help(at),
  helpForLine: (source: Source, at: number) => documents.get(source)?.helpForLine(at),
  occurrences: (at: number) => documents.get("input")?.occurrences(at),
  complete: (at: number, isAskedFor: boolean) => documents.get("input")?.complete(at, isAskedFor),

  fixes(shader: number, passWarnings: Problem[]): Fix[] {
    const input = documents.get("input");
    const declarations = passWarnings.flatMap(
      ({ message, place }) => input?.declarationFix(shader, message, place?.from) ?? [],
    );
    return [...(input?.fixes(shader) ?? []), ...declarations];
  },

  readLesson,
  grade,
  isTried,
  makeLink,

  handOut,
  markdownIn,
  keepAsPublished,
  refusalOfLesson,
  receive,
  packHandIn,

  graphs(input: string, request: Request, compiled?: Compiled, sizes?: NodeSizes) {
    const playground = new Playground();
    playground.append(input);
    playground.load(() => {}, compiled);
    playground.answer(request);
    const graphs = playground.graphs(sizes);
    playground.free();
    return graphs;
  },
};

export type HelpApi = typeof api;

expose(api);
