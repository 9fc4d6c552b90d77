// Builds all that the page loads besides its own source, into www/wasm/.

import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { buildGlslang, builtGlslang } from "./glslang.mjs";
import { attempt, fail, NPX, root, run, say, targetFolder } from "./shell.mjs";
import * as tools from "./tools.mjs";

export const FOR_WASM = ["--no-default-features", "--target", tools.WASM_TARGET];

/** @typedef {{ name: string, profile: string, features: string }} Module */

/**
 * A link waits only for `nirlab`. `workbench` is the same crate with all its bindings, and
 * loads on demand, as does `compiler`, which has only the front end. Each has a profile of its own, so that
 * no build undoes another.
 * @type {Module[]}
 */
const MODULES = [
  { name: "workbench", profile: "workbench", features: "workbench" },
  { name: "nirlab", profile: "lean", features: "" },
  { name: "compiler", profile: "compiler", features: "source" },
];

/** Stands in for all three in `npm start`, so that an edit costs one quick build. */
const QUICK = { name: "workbench", profile: "quick", features: "workbench,source" };

const built = (/** @type {string} */ name) => join(root, "www/wasm", name);

export async function buildEngine() {
  await Promise.all([tools.nodeModules(), tools.wasmTarget()]);
  say("Compiling nirlab to WebAssembly");
  const [areCompiled] = await Promise.all([
    Promise.all(MODULES.map(compile)),
    tools.wasmBindgen(),
    buildGlslang(),
  ]);
  if (areCompiled.includes(false)) fail("nirlab did not compile");
  await Promise.all([...MODULES.map(bind), writeFonts(), takeGlslang()]);
}

/** All but glslang, which the first screen does not need. Tells whether the Rust compiled. */
export async function buildQuickly() {
  const [isCompiled] = await Promise.all([compile(QUICK), tools.wasmBindgen()]);
  if (!isCompiled) return false;
  await bind(QUICK);
  for (const name of ["nirlab", "compiler"]) {
    await once(name, moduleFile(QUICK), () => {
      const alias = 'export * from "./workbench.js";\nexport { default } from "./workbench.js";\n';
      for (const ending of [".js", ".d.ts"]) writeFileSync(built(name + ending), alias);
      copyFileSync(built("workbench_bg.wasm"), built(`${name}_bg.wasm`));
    });
  }
  return true;
}

/** Copies glslang from the cache, and tells whether it was there. */
export async function takeGlslang() {
  if (!existsSync(builtGlslang)) return false;
  await once("glslang", builtGlslang, () => copyFileSync(builtGlslang, built("glslang.wasm")));
  return true;
}

export function writeFonts() {
  return once("fonts", join(root, "scripts/fonts.mjs"), async () => {
    const { FONTS } = await import("./fonts.mjs");
    for (const [name, font] of Object.entries(FONTS)) writeFileSync(built(name), font);
  });
}

/** @param {Module} module */
function compile({ profile, features }) {
  return attempt([
    "cargo",
    // Cargo leaves out LTO while it also builds an rlib, which costs the small module 18 KB gzipped.
    ...(profile === "lean" ? ["rustc", "--crate-type", "cdylib"] : ["build"]),
    "--locked",
    "--lib",
    ...FOR_WASM,
    "--profile",
    profile,
    "--features",
    features,
  ]);
}

/** @param {Module} module */
function moduleFile({ profile }) {
  return join(targetFolder(), tools.WASM_TARGET, profile, "nirlab.wasm");
}

/** @param {Module} module */
function bind(module) {
  const file = moduleFile(module);
  const isLean = module.profile === "lean";
  const slim = ["--remove-producers-section", ...(isLean ? [] : ["--remove-name-section"])];
  const place = ["--out-dir", "www/wasm", "--out-name", module.name];
  // Source can make naga overflow its stack, and the module must then start afresh.
  const reset = module.features.includes("source") ? ["--experimental-reset-state-function"] : [];
  return once(module.name, file, async () => {
    await run(["wasm-bindgen", "--target", "web", ...place, ...slim, ...reset, file]);
    if (isLean) await shrink(built(`${module.name}_bg.wasm`));
  });
}

/**
 * It is the gzipped size that counts. Functions with like names have like code, so they go side by side.
 * The passes that are skipped make the file smaller, but less alike in its parts.
 * @param {string} file
 */
function shrink(file) {
  const skipped = [
    "merge-similar-functions",
    "inlining-optimizing",
    "reorder-functions",
    "local-cse",
    "code-folding",
    "memory-packing",
  ];
  const passes = ["--reorder-functions-by-name", "--strip-debug", "--low-memory-unused", "-Oz"];
  return run([
    ...NPX,
    "wasm-opt",
    ...skipped.map((pass) => `--skip-pass=${pass}`),
    ...passes,
    file,
    "-o",
    file,
  ]);
}

/**
 * Makes something, unless it was last made from this very file.
 * @param {string} name
 * @param {string} source
 * @param {() => unknown} make
 */
async function once(name, source, make) {
  const [receipt, origin] = [built(`.${name}-origin`), `${source} ${statSync(source).mtimeMs}`];
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === origin) return;
  mkdirSync(built(""), { recursive: true });
  rmSync(receipt, { force: true });
  await make();
  writeFileSync(receipt, origin);
}
