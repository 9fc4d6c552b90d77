// What each `npm run` does. It uses only Node itself, because it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildGlslang } from "./glslang.mjs";
import { fail, output, root, run, say } from "./shell.mjs";
import * as tools from "./tools.mjs";

const [task = "", ...extra] = process.argv.slice(2);
const FOR_WASM = ["--no-default-features", "--target", tools.WASM_TARGET];

/**
 * The first screen waits only for `nirlab`. `workbench` is the same crate with all its bindings, and
 * loads on demand, as does `compiler`, which has only the front end. Each has a profile of its own, so that
 * no build undoes another.
 */
const MODULES = [
  { name: "nirlab", profile: "lean", features: "" },
  { name: "workbench", profile: "workbench", features: "workbench" },
  { name: "compiler", profile: "compiler", features: "source" },
];

function buildEngine() {
  tools.nodeModules();
  tools.wasmTarget();
  tools.wasmBindgen();
  const metadata = JSON.parse(output(["cargo", "metadata", "--no-deps", "--format-version=1"]));
  for (const { name, profile, features } of MODULES) {
    say(`Compiling ${name} to WebAssembly`);
    const choices = ["--profile", profile, "--features", features];
    run(["cargo", "build", "--locked", "--lib", ...FOR_WASM, ...choices]);
    const module = join(metadata.target_directory, tools.WASM_TARGET, profile, "nirlab.wasm");
    const slim = ["--remove-name-section", "--remove-producers-section"];
    const place = ["--out-dir", "www/wasm", "--out-name", name];
    run(["wasm-bindgen", "--target", "web", ...place, ...slim, module]);
  }
  buildGlslang(join(root, "www/wasm/glslang.wasm"));
  run(["node", "scripts/first-screen.mjs"]);
}

function buildSite() {
  buildEngine();
  say("Writing the site to dist/");
  run(["vite", "build"]);
}

/** @param {"chrome" | "firefox"} browser */
function wasmTests(browser) {
  tools.rustProgram("wasm-pack", "0.15.1");
  say(`Running the WebAssembly tests in ${browser}`);
  const command = ["test", "--mode", "no-install", "--headless", `--${browser}`];
  const target = ["--no-default-features", "--features", "workbench", "--test", "wasm"];
  const result = spawnSync("wasm-pack", [...command, ...target], {
    cwd: root,
    env: { ...process.env, WASM_BINDGEN_USE_BROWSER: "1", WASM_BINDGEN_TEST_TIMEOUT: "180" },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  console.log(result.stdout);
  // The runner also succeeds when it skips everything.
  if (result.status !== 0 || !/ok\. [1-9]\d* passed/.test(result.stdout)) {
    fail(`the WebAssembly tests did not pass in ${browser}`);
  }
}

/** @type {Record<string, () => void>} */
const tasks = {
  start() {
    tools.glslang();
    buildEngine();
    say("Serving the playground");
    run(["vite", ...extra]);
  },

  build: buildSite,

  test() {
    tools.glslang();
    tools.z3();
    buildSite();
    say("Running the Rust tests");
    run(["cargo", "test", "--locked"]);
    say("Running the npm package's tests");
    run(["node", "--test", "tests/released/package.test.js", "tests/package.test.js"]);
    const browser = tools.chromium();
    wasmTests("chrome");
    say("Running the browser tests");
    run(["playwright", "test", ...extra], { CHROMIUM: browser });
  },

  firefox() {
    tools.wasmTarget();
    tools.wasmBindgen();
    tools.firefox();
    wasmTests("firefox");
  },

  lint() {
    buildEngine();
    say("Linting and type-checking");
    run(["cargo", "fmt", "--check"]);
    run(["cargo", "clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
    const forWasm = [...FOR_WASM, "--features", "workbench,source"];
    run(["cargo", "clippy", "--locked", "--all-targets", ...forWasm, "--", "-D", "warnings"]);
    const fuzzers = ["--manifest-path", "fuzz/Cargo.toml"];
    run(["cargo", "fmt", "--check", ...fuzzers]);
    run(["cargo", "clippy", ...fuzzers, "--", "-D", "warnings"]);
    run(["biome", "ci", "--error-on-warnings"]);
    run(["tsc"]);
  },

  bench() {
    tools.glslang();
    tools.z3();
    buildSite();
    const browser = { CHROMIUM: tools.chromium() };
    say("Comparing with Mesa and with WebAssembly");
    run(["cargo", "bench", "--locked", "--bench", "peers"], browser);
    say("Measuring pictures, blame and proofs");
    run(["node", "bench/commands.mjs"]);
    // Mesa has just written it, if it runs here. It is too large for the repository.
    const largest = ["target/bench/100k.nir"].filter((path) => existsSync(join(root, path)));
    say("Measuring growth");
    run(["cargo", "bench", "--locked", "--bench", "scaling", "--", ...largest, ...extra]);
    say("Measuring the page");
    run(["node", "bench/page.mjs", ...largest], browser);
  },
};

(tasks[task] ?? fail(`there is no task "${task}"`))();
