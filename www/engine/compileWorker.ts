// Compiles source for all the other workers.

import { expose } from "comlink";
import { Compiler } from "../../npm/compiler.js";
import { compilers } from "../../npm/wasm-web.js";

const compiler = new Compiler(compilers);

const api = {
  async start() {
    await compiler.engine();
  },
  compile: (text: string) => compiler.compile(text),
  asNamed: async (text: string, name: string) => (await compiler.engine()).asNamed(text, name),
  asOneSource: async (names: string[], texts: string[]) =>
    (await compiler.engine()).asOneSource(names, texts),
  listing: async (module: Blob) =>
    (await compiler.engine()).listing(new Uint8Array(await module.arrayBuffer())),
  withDirective: async (text: string, name: string, value: string) =>
    (await compiler.engine()).withDirective(text, name, value),
};

export type CompileApi = typeof api;

expose(api);
