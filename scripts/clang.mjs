// A thread that runs clang for each message. This clang is WebAssembly itself, so it works wherever Node does.

import { parentPort } from "node:worker_threads";
import { commands, runLLVM } from "@yowasp/clang";

// Loading it first is the only way to keep it quiet about that.
await runLLVM(undefined, {}, { fetchProgress() {} });

parentPort?.on("message", async ({ args, files }) => {
  const made = await commands["clang++"]([...args, "-o", "output"], files, { decodeASCII: false });
  parentPort?.postMessage(made?.output);
});
