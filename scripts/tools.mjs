// Gets whatever is missing. Tools go into the user's cache folder, so a second clone starts at once.

import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { addToPath, attempt, fail, output, root, run, say, which } from "./shell.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";

export const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "nirlab");

export function nodeModules() {
  const receipt = join(root, "node_modules", ".package-lock.json");
  const wanted = statSync(join(root, "package-lock.json")).mtimeMs;
  if (!existsSync(receipt) || statSync(receipt).mtimeMs < wanted) {
    say("Installing the page's packages");
    run(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"]);
  }
  addToPath(join(root, "node_modules", ".bin"));
}

export function wasmTarget() {
  if (!which("cargo")) fail("Rust is missing. Install it from https://rustup.rs and try again.");
  if (existsSync(output(["rustc", "--print", "target-libdir", "--target", WASM_TARGET]))) return;
  say(`Adding Rust's ${WASM_TARGET} target`);
  if (attempt(["rustup", "target", "add", WASM_TARGET])) return;
  const toolchain = ["rust=1.96.0", `rust-std-${WASM_TARGET}=1.96.0`];
  if (!fromConda("rust-1.96.0", toolchain))
    fail(`install Rust's ${WASM_TARGET} target and try again`);
}

/** The tool must have exactly the version of the crate. */
export function wasmBindgen() {
  const manifest = readFileSync(join(root, "Cargo.toml"), "utf8");
  const version =
    manifest.match(/^wasm-bindgen = "=(.*)"/m)?.[1] ?? fail("wasm-bindgen is not pinned");
  const folder = `wasm-bindgen-${version}`;
  addToPath(join(cache, folder, "bin"));
  if (output(["wasm-bindgen", "--version"]).split(" ")[1] === version) return;
  fromCrates(folder, "wasm-bindgen-cli", version);
}

/**
 * A Rust program that conda-forge also has ready-built.
 * @param {string} name
 * @param {string} version
 */
export function rustProgram(name, version) {
  const folder = `${name}-${version}`;
  addToPath(join(cache, folder, "bin"));
  if (!which(name) && !fromConda(folder, [name])) fromCrates(folder, name, version);
}

/** The C++ compiler for the page's copy of glslang. */
export function emscripten() {
  if (!which("em++") && !fromConda("emscripten-4.0.9", ["emscripten=4.0.9"]))
    fromSystem(["emscripten"]);
}

/** The command line's GLSL compiler. It has to be on PATH also when these scripts have ended. */
export function glslang() {
  if (!which("glslangValidator")) fromSystem(["glslang-tools"]);
}

/** A second opinion on the prover's verdicts. */
export function z3() {
  if (!which("z3")) fromSystem(["z3"]);
}

/** Returns the browser's path. */
export function chromium() {
  const find = () => process.env.CHROMIUM ?? which("chromium", "chromium-browser", "google-chrome");
  if (!find() || !which("chromedriver")) fromSystem(["chromium", "chromium-driver"]);
  return find() ?? fail("no Chromium found; set CHROMIUM to its path");
}

export function firefox() {
  if (!which("firefox", "firefox-esr")) fromSystem(["firefox-esr"]);
  rustProgram("geckodriver", "0.36.0");
}

/**
 * @param {string} folder
 * @param {string[]} packages
 */
function fromConda(folder, packages) {
  const prefix = join(cache, folder);
  addToPath(join(prefix, "bin"));
  if (existsSync(join(prefix, "bin"))) return true;
  if (!which("micromamba")) return false;
  say(`Getting ${packages.join(" and ")} from conda-forge`);
  return attempt([
    "micromamba",
    "create",
    "-q",
    "-y",
    "-p",
    prefix,
    "-c",
    "conda-forge",
    ...packages,
  ]);
}

/**
 * An unoptimized build without debug information takes half the time, and these tools are fast enough.
 * @param {string} folder
 * @param {string} crate
 * @param {string} version
 */
function fromCrates(folder, crate, version) {
  say(`Building ${crate} ${version}. This happens once, and takes a minute or two`);
  const options = ["--locked", "--debug", "--root", join(cache, folder), "--version", version];
  run(["cargo", "install", ...options, crate], { CARGO_PROFILE_DEV_DEBUG: "false" });
}

/** @param {string[]} packages Debian's names for them. */
function fromSystem(packages) {
  if (!which("apt-get")) fail(`install ${packages.join(" and ")}, put them on PATH and try again`);
  say(`Installing ${packages.join(" and ")}`);
  const asRoot = process.getuid?.() === 0 ? [] : ["sudo"];
  run([...asRoot, "apt-get", "update", "-qq"]);
  const install = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", ...packages];
  run([...asRoot, ...install], { DEBIAN_FRONTEND: "noninteractive" });
}
