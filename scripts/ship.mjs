// Tries each way of getting nirlab, in a folder outside the checkout. Those that go through git try
// what is committed. An argument `cargo` or `npm` picks one half.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium as findChromium } from "./browsers.mjs";
import { EXE, NPM, root, say } from "./shell.mjs";
import * as tools from "./tools.mjs";

const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "nirlab-ship-"));
const example = join(root, "www/examples/3-frexp.nir");
const gitUrl = pathToFileURL(root).href.replace(/\/$/, "");
const crate = join(scratch, `nirlab-${version}`);
// This is about what arrives, so nothing is worth optimizing.
const env = {
  ...process.env,
  CARGO_TARGET_DIR: join(root, "target/ship"),
  ...Object.fromEntries(
    ["DEV", "LEAN", "WORKBENCH"].map((name) => [`CARGO_PROFILE_${name}_OPT_LEVEL`, "0"]),
  ),
  CARGO_PROFILE_RELEASE_LTO: "off",
};

await tools.nodeModules();
const { chromium } = await import("@playwright/test");
const browser = await chromium.launch({ executablePath: await findChromium() });

/**
 * @param {string} cwd
 * @param {string[]} command
 */
function outputOf(cwd, [program = "", ...args]) {
  const stdio = /** @type {const} */ (["ignore", "pipe", "inherit"]);
  return execFileSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    stdio: [...stdio],
  });
}

/**
 * A new folder with these files in it.
 * @param {string} name
 * @param {Record<string, string>} files
 */
function folder(name, files = {}) {
  const path = join(scratch, name);
  mkdirSync(path, { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(join(path, file), text);
  return path;
}

/**
 * Starts a server that prints its port, and waits for a page of it to show a text.
 * @param {string} cwd
 * @param {string[]} command
 * @param {string} path
 * @param {string} text
 */
async function expectPage(cwd, [program = "", ...args], path, text) {
  const server = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const page = await browser.newPage();
  try {
    const [banner] = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    const port = String(banner).match(/:(\d+)\//)?.[1];
    await page.goto(`http://127.0.0.1:${port}/${path}`);
    await page.getByText(text).first().waitFor();
  } finally {
    await page.close();
    server.kill();
  }
}

const PYTHON = process.platform === "win32" ? "python" : "python3";
const FILE_SERVER = [PYTHON, "-u", "-m", "http.server", "--bind", "127.0.0.1", "0"];
/** The first screen shows this once both WebAssembly modules have run. */
const VERDICT = "No difference in";

/** @param {string[]} source */
function installCommand(source) {
  const prefix = mkdtempSync(join(scratch, "cargo-"));
  outputOf(scratch, ["cargo", "install", "--debug", "--locked", "--root", prefix, ...source]);
  const nirlab = join(prefix, `bin/nirlab${EXE}`);
  assert.match(outputOf(scratch, [nirlab, "opt", example]), /iand/);
  assert.match(
    outputOf(scratch, [nirlab, "check", example, "-p", "lower_frexp"]),
    /^no difference/,
  );
}

const USE_OF_PACKAGE = `
import { check, link, opt, passes, run } from "nirlab";

const input = "32 %1 = frexp_exp %0";
export const summary = async () =>
  [
    (await opt(input, { passes: "lower_frexp" })).counts.removed,
    (await run(input, { inputs: { values: { 0: { f32: [12] } } } })).memory.values[1].u32[0],
    (await check(input, { passes: "lower_frexp(exact=false)" })).state,
    (await link(input, { base: "x" })).slice(0, 4),
    (await passes()).some(({ name }) => name === "lower_io"),
    await opt("32 %1 = fadd %0").catch((error) => error.message.split(":")[0]),
  ].join(" ");
`;
// 12 is 0.75 × 2⁴.
const SUMMARY = "1 4 differs x#v1 true 1";

/**
 * @param {string} name
 * @param {string} source
 */
async function installPackage(name, source) {
  const project = folder(name, {
    "package.json": '{ "type": "module" }',
    "use.js": USE_OF_PACKAGE,
    "typed.ts": `${USE_OF_PACKAGE}\n// @ts-expect-error: there is no such option\nopt(input, { pass: "" });`,
    "index.html":
      '<script type="module">import { summary } from "./use.js"; document.body.append(await summary());</script>',
  });
  outputOf(project, [...NPM, "install", "--no-audit", "--no-fund", source]);
  const script = "console.log(await (await import('./use.js')).summary())";
  assert.equal(outputOf(project, ["node", "--input-type=module", "-e", script]).trim(), SUMMARY);
  const tool = (/** @type {string} */ name) => [process.execPath, join(root, "node_modules", name)];
  outputOf(project, [
    ...tool("typescript/bin/tsc"),
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "typed.ts",
  ]);
  outputOf(project, [...tool("vite/bin/vite.js"), "build"]);
  await expectPage(join(project, "dist"), FILE_SERVER, "", SUMMARY);
  const playground = join(project, "node_modules/nirlab/npm/playground.js");
  await expectPage(
    project,
    [process.execPath, playground, "--port", "0", "--host", "127.0.0.1"],
    "",
    VERDICT,
  );
}

function tryCrate() {
  say("cargo install, from the packaged crate");
  outputOf(root, ["cargo", "package", "--locked", "--no-verify", "--allow-dirty"]);
  outputOf(scratch, ["tar", "xzf", join(env.CARGO_TARGET_DIR, `package/nirlab-${version}.crate`)]);
  installCommand(["--path", crate]);

  say("cargo install, from git");
  installCommand(["--git", gitUrl, "nirlab"]);

  say("The crate as a library, with a pass of one's own");
  const library = folder("library", {
    "Cargo.toml": `[package]\nname = "user"\nedition = "2024"\n[dependencies]\nnirlab = { path = "../nirlab-${version}", default-features = false }`,
  });
  cpSync(join(crate, "examples/lower_fsub.rs"), join(library, "src/main.rs"));
  assert.match(outputOf(library, ["cargo", "run"]), /fneg.*fadd.*no difference/s);
}

async function tryPackageAndSite() {
  say("The npm package, from npm pack");
  outputOf(root, [...NPM, "pack", "--silent", "--pack-destination", scratch]);
  await installPackage("packed", join(scratch, `nirlab-${version}.tgz`));

  say("The npm package, from git");
  await installPackage("cloned", `git+${gitUrl}`);

  say("The site, from a sub-folder of a plain file server");
  cpSync(join(root, "dist"), folder("site/some/folder"), { recursive: true });
  await expectPage(join(scratch, "site"), FILE_SERVER, "some/folder/", VERDICT);
}

try {
  const only = process.argv[2];
  if (only !== "npm") tryCrate();
  if (only !== "cargo") await tryPackageAndSite();
  say("Every way that was tried works");
} finally {
  await browser.close();
  rmSync(scratch, { recursive: true });
  // Packing has left an unoptimized site there.
  rmSync(join(root, "dist"), { recursive: true, force: true });
}
