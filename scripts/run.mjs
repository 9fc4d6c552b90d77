// What each `npm run` does. It uses only Node itself, because it runs before anything is installed.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as browsers from "./browsers.mjs";
import { buildEngine, buildQuickly, FOR_WASM, writeFonts } from "./engine.mjs";
import { buildGlslang } from "./glslang.mjs";
import { fail, NPX, root, run, say, which } from "./shell.mjs";
import * as tools from "./tools.mjs";

const [task = "", ...extra] = process.argv.slice(2);

async function buildSite() {
  await buildEngine();
  say("Writing the site to dist/");
  await run([...NPX, "vite", "build"]);
}

/** @param {NodeJS.ProcessEnv} [env] Without one, they run in Node. */
function wasmTests(env) {
  const runner = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner" };
  const command = ["test", "--locked", ...FOR_WASM, "--features", "workbench", "--test", "wasm"];
  const result = spawnSync("cargo", command, {
    cwd: root,
    env: { ...process.env, ...runner, WASM_BINDGEN_TEST_TIMEOUT: "180", ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  console.log(result.stdout);
  // The runner also succeeds when it skips everything.
  if (result.status !== 0 || !/ok\. [1-9]\d* passed/.test(result.stdout)) {
    fail("the WebAssembly tests did not pass");
  }
}

/** @type {Record<string, () => Promise<void>>} */
const tasks = {
  async start() {
    await tools.wasmTarget();
    say("Compiling nirlab to WebAssembly");
    const [isBuilt] = await Promise.all([buildQuickly(), tools.nodeModules().then(writeFonts)]);
    if (!isBuilt) fail("nirlab did not compile");
    say("Serving the playground");
    // Vite's own command line takes over this process, so that it gets the options and the signals.
    process.argv.splice(2, 1);
    await import(new URL("../node_modules/vite/bin/vite.js", import.meta.url).href);
  },

  build: buildSite,
  glslang: buildGlslang,

  async test() {
    await tools.nodeModules();
    const browser = { CHROMIUM: await browsers.chromium() };
    await Promise.all([buildSite(), run(["cargo", "test", "--locked", "--no-run"])]);
    say("Running the Rust tests");
    await run(["cargo", "test", "--locked"]);
    say("Running the tests of the npm package and the scripts");
    await run([
      process.execPath,
      "--test",
      "tests/released/package.test.js",
      "tests/package.test.js",
      "tests/imports.test.js",
    ]);
    say("Running the WebAssembly tests");
    wasmTests();
    say("Running the browser tests");
    await run([...NPX, "playwright", "test", ...extra], browser);
  },

  async bless() {
    const tests = ["passes::files", "the_first_example"];
    await run(["cargo", "test", "--locked", "--test", "native", "--", ...tests], { BLESS: "1" });
  },

  async firefox() {
    const browser = { FIREFOX: await browsers.firefox() };
    await Promise.all([buildSite(), tools.rustProgram("geckodriver", "0.36.0")]);
    say("Running the WebAssembly tests in Firefox");
    wasmTests({ WASM_BINDGEN_USE_BROWSER: "1", GECKODRIVER: which("geckodriver") });
    say("Running the main flows in Firefox");
    await run([process.execPath, "--test", "tests/flows/flows.js"], {
      ...browser,
      FLOWS_IN: "firefox",
    });
  },

  async webkit() {
    await Promise.all([buildSite(), browsers.webkit()]);
    say("Running the main flows in WebKit");
    const screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x1000x24"];
    await run([...screen, process.execPath, "--test", "tests/flows/flows.js"], {
      FLOWS_IN: "webkit",
    });
  },

  async lint() {
    await buildEngine();
    say("Linting and type-checking");
    await run([process.execPath, "scripts/imports.mjs"]);
    await run(["cargo", "fmt", "--check"]);
    await run(["cargo", "clippy", "--locked", "--all-targets", "--", "-D", "warnings"]);
    const forWasm = [...FOR_WASM, "--features", "workbench,source"];
    await run(["cargo", "clippy", "--locked", "--all-targets", ...forWasm, "--", "-D", "warnings"]);
    const fuzzers = ["--manifest-path", "fuzz/Cargo.toml"];
    await run(["cargo", "fmt", "--check", ...fuzzers]);
    await run(["cargo", "clippy", ...fuzzers, "--", "-D", "warnings"]);
    await run([...NPX, "biome", "ci", "--error-on-warnings"]);
    await run([...NPX, "tsc"]);
  },

  async bench() {
    if (!which("z3")) fail("the benchmark compares with a native Z3; put `z3` on PATH");
    await buildSite();
    const browser = { CHROMIUM: await browsers.chromium() };
    say("Comparing with Mesa and with WebAssembly");
    await run(["cargo", "bench", "--locked", "--bench", "peers"], browser);
    say("Measuring pictures, blame and proofs");
    await run([process.execPath, "bench/pictures.mjs"]);
    await run([process.execPath, "bench/commands.mjs"]);
    // Mesa has just written it, if it runs here. It is too large for the repository.
    const largest = ["target/bench/100k.nir"].filter((path) => existsSync(join(root, path)));
    say("Measuring growth");
    await run(["cargo", "bench", "--locked", "--bench", "scaling", "--", ...largest, ...extra]);
    await run([process.execPath, "bench/growth.mjs"]);
    say("Measuring the page");
    await run([process.execPath, "bench/page.mjs", ...largest], browser);
  },
};

await (tasks[task] ?? fail(`there is no task "${task}"`))();
