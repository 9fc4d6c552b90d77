// Gets the tools that are missing, from npm and crates.io. Programs go into the user's cache folder, so
// that a second clone starts at once.

import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addToPath, attempt, EXE, fail, NPM, output, root, run, say, which } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
export const cache = join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "nirlab");

export async function nodeModules() {
  const receipt = join(root, "node_modules", ".package-lock.json");
  const wanted = statSync(join(root, "package-lock.json")).mtimeMs;
  if (existsSync(receipt) && statSync(receipt).mtimeMs >= wanted) return;
  say("Installing the page's packages");
  await run([...NPM, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
}

export async function wasmTarget() {
  if (!which("cargo")) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  if (existsSync(output(["rustc", "--print", "target-libdir", "--target", WASM_TARGET]))) return;
  say(`Adding Rust's ${WASM_TARGET} target`);
  if (await attempt(["rustup", "target", "add", WASM_TARGET])) return;
  fail(
    `Rust's ${WASM_TARGET} target is missing, and rustup could not add it. ` +
      "If your Rust is from your system's packages, install its WebAssembly target from there too.",
  );
}

/**
 * The version that Cargo.toml holds a crate to.
 * @param {string} crate
 */
export function pinnedVersion(crate) {
  const manifest = readFileSync(join(root, "Cargo.toml"), "utf8");
  const version = manifest.match(new RegExp(`^${crate} = .*"=(.*?)"`, "m"))?.[1];
  return version ?? fail(`Cargo.toml does not pin ${crate}`);
}

/** The tool must have exactly the version of the crate. */
export function wasmBindgen() {
  return rustProgram("wasm-bindgen", pinnedVersion("wasm-bindgen"), "wasm-bindgen-cli");
}

/**
 * Puts a program on PATH, for the rest of this script.
 * @param {string} name
 * @param {string} version
 */
export async function rustProgram(name, version, crate = name) {
  const folder = join(cache, `${name}-${version}`);
  addToPath(join(folder, "bin"));
  if (existsSync(join(folder, "bin", name + EXE))) return;
  say(`Building ${crate} ${version}. This happens once, and takes a minute or two`);
  // Without optimization and debug information it takes half the time.
  const options = ["--locked", "--debug", "--root", folder, "--version", version];
  await run(["cargo", "install", "--quiet", ...options, crate], {
    CARGO_PROFILE_DEV_DEBUG: "false",
  });
}
