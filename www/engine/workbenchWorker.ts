// Runs, checks, proofs, the editor's help, the graph, links and the course.

import { expose, proxy } from "comlink";
import type { Compiled, Fix, NodeSizes, Problem, Request } from "../wasm/workbench";
import init, * as bindings from "../wasm/workbench";
import { readText } from "./reading";

const { languageOf, NirDocument, Playground, Prover, Runner } = bindings;

/** Each of these has an input of its own, so that they can take turns. */
export type Purpose = "checks" | "runs" | "blame" | "target";

/** The input, and the two sides of the result. */
export type TextName = "input" | "before" | "after";

const documents = new Map<TextName, bindings.NirDocument>();

/** They can be made only once the module is there. */
const makeTools = () => ({
  checks: proxy(new Runner()),
  runs: proxy(new Runner()),
  blame: proxy(new Runner()),
  target: proxy(new Runner()),
  prover: proxy(new Prover()),
});

const api = {
  ...bindings,
  ...({} as ReturnType<typeof makeTools>),

  async start(): Promise<void> {
    await init();
    Object.assign(api, makeTools());
  },

  async load(
    purpose: Purpose,
    input: string | Blob,
    definitions: string,
    compiled?: Compiled,
  ): Promise<void> {
    api[purpose].define(definitions);
    api[purpose].load(typeof input === "string" ? input : await readText(input), compiled);
  },

  open(name: TextName, text: string) {
    documents.get(name)?.free();
    // The help knows only NIR.
    if (languageOf(text)) documents.delete(name);
    else documents.set(name, new NirDocument(text));
  },

  help: (name: TextName, at: number) => documents.get(name)?.help(at),
  helpForLine: (name: TextName, at: number) => documents.get(name)?.helpForLine(at),
  occurrences: (at: number) => documents.get("input")?.occurrences(at),
  complete: (at: number, isAskedFor: boolean) => documents.get("input")?.complete(at, isAskedFor),

  completeRules(text: string, at: number, isAskedFor: boolean) {
    const rules = new NirDocument(text);
    const found = rules.completeRules(at, isAskedFor);
    rules.free();
    return found;
  },

  fixes(shader: number, passWarnings: Problem[]): Fix[] {
    const input = documents.get("input");
    const declarations = passWarnings.flatMap(
      ({ message, place }) => input?.declarationFix(shader, message, place?.from) ?? [],
    );
    return [...(input?.fixes(shader) ?? []), ...declarations];
  },

  graphs: (input: string, request: Request, compiled?: Compiled, sizes?: NodeSizes) =>
    withAnswer(input, request, compiled, (playground) => playground.graphs(sizes)),

  liveListing: (
    input: string,
    request: Request,
    compiled: Compiled | undefined,
    isAfter: boolean,
  ) => withAnswer(input, request, compiled, (playground) => playground.liveListing(isAfter)),
};

function withAnswer<Reply>(
  input: string,
  request: Request,
  compiled: Compiled | undefined,
  ask: (playground: bindings.Playground) => Reply,
): Reply {
  const playground = new Playground();
  playground.append(input);
  playground.load(() => {}, compiled);
  playground.answer(request);
  const reply = ask(playground);
  playground.free();
  return reply;
}

export type WorkbenchApi = typeof api;

expose(api);
