// Reads rewrite rules, and judges them.

import { expose } from "comlink";
import init, { Prover } from "../wasm/workbench";

let prover: Prover | undefined;

const api = {
  async start() {
    await init();
    prover = new Prover();
  },
  read: (text: string) => prover?.read(text),
  judge: (position: number) => prover?.judge(position),
};

export type ProveApi = typeof api;

expose(api);
