// `npm run fuzz -- [SECONDS] [TARGET…]` runs each fuzz target for so long, ten minutes by default.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, say } from "./shell.mjs";
import { rustProgram } from "./tools.mjs";

/** @param {string} folder */
const filesIn = (folder, ending = "") =>
  readdirSync(join(root, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name.endsWith(ending))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));

const examples = filesIn("www/examples");
const pipelineOf = (/** @type {string} */ text) => text.match(/passes: (.*)/)?.[1] ?? "";
const settings = "step 0\npart 1\nlines after 1 3\nnote a\ninputs {}\nagainst 0\ntab run";

/** What each target starts from. @type {Record<string, (string | Buffer)[]>} */
const SEEDS = {
  nir: [...examples, ...filesIn("tests/data/dumps"), ...filesIn("tests/data/passes")],
  pastes: [...examples, ...filesIn("tests/data/pastes"), ...filesIn("tests/data/logs")],
  pipelines: [...examples, ...filesIn("tests/data/passes")].map(pipelineOf),
  links: [
    ...filesIn("tests/data/links"),
    ...examples.map((text) => `on ${pipelineOf(text)}\n${settings}\n\n${text}`),
  ],
  inputs: [
    ...filesIn("tests/data/runs", "inputs.json"),
    '{"images": {"0": {"extent": [2, 2], "samples": 2, "f16": ["inf"]}}, "invocations": 1}',
    '{"global": {"0x10": {"size": 99, "i8": [-1], "at": {"8": [1]}}}, "shared": {"0": {}}}',
    '{"printf": {"counter": 8, "size": 9}, "values": {"%0": {"u64": [16]}}, "first_workgroup": [1]}',
    '{"inputs": {"pick": {"i32": [1]}}, "ubo": {"1": {"f64": [1.5]}}, "workgroup_size": [2]}',
  ],
  passes: [],
  rules: filesIn("tests/data/rules").flatMap((text) => text.split("\n")),
  spirv: ["tests/data/source", "tests/data/subgroups"].flatMap((folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith(".spv"))
      .map((name) => readFileSync(join(root, folder, name))),
  ),
  reduce: [...examples, ...filesIn("tests/data/passes")],
  homework: [...filesIn("www/lessons"), ...filesIn("tests/data/homework")],
  editor: [...examples, ...filesIn("tests/data/pastes")],
};

const [seconds = "600", ...chosen] = process.argv.slice(2);
await rustProgram("cargo-fuzz", "0.13.2");
for (const target of chosen.length > 0 ? chosen : Object.keys(SEEDS)) {
  const corpus = join(root, "fuzz/corpus", target);
  mkdirSync(corpus, { recursive: true });
  for (const [index, seed] of (SEEDS[target] ?? []).entries()) {
    writeFileSync(join(corpus, `seed-${index}`), seed);
  }
  say(`Fuzzing ${target} for ${seconds} seconds`);
  // Each byte for `passes` makes about an instruction.
  const length = { passes: 300, spirv: 20_000 }[target] ?? 4000;
  const limits = [
    `-max_total_time=${seconds}`,
    `-max_len=${length}`,
    "-len_control=0",
    "-timeout=25",
  ];
  // The library has no `unsafe`, so a sanitizer would only slow it down. Overflow checks are on.
  await run(["cargo", "fuzz", "run", "--sanitizer=none", target, "--", ...limits]);
}
