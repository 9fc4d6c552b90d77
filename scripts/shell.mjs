// Running programs on Linux, macOS and Windows, and saying so. No command goes through a shell.

import { spawn, spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** What the name of a program's file ends in. */
export const EXE = process.platform === "win32" ? ".exe" : "";

/** On Windows `npm` is a batch file, which only a shell can start, so Node gets npm's own script. */
export const NPM = process.env.npm_execpath
  ? [process.execPath, process.env.npm_execpath]
  : ["npm"];

/** Starts a command with a program from `node_modules`. */
export const NPX = [...NPM, "exec", "--no", "--"];

/**
 * Builds run side by side, and none is to go on after another has failed.
 * @type {Set<import("node:child_process").ChildProcess>}
 */
export const children = new Set();
process.on("exit", () => {
  for (const child of children) child.kill();
});

/** @param {string} message */
export function say(message) {
  console.log(`\n==> ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(`\nerror: ${message}`);
  process.exit(1);
}

/**
 * Runs a program in the project's folder, and tells whether it succeeded.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {Promise<boolean>}
 */
export function attempt([program = "", ...args], env = {}) {
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...env },
    stdio: "inherit",
  });
  children.add(child);
  return new Promise((resolve) => {
    child.on("error", () => resolve(false)).on("exit", (status) => resolve(status === 0));
  }).finally(() => children.delete(child));
}

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export async function run(command, env) {
  if (!(await attempt(command, env))) fail(`\`${command.join(" ")}\` failed`);
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string[]} command
 */
export function output([program = "", ...args]) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8", maxBuffer: 1 << 26 });
  return result.status === 0 ? result.stdout.trim() : "";
}

/**
 * The full path of the first of these programs that is on PATH.
 * @param {string[]} names
 */
export function which(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name + EXE)));
  return paths.find(isExecutable);
}

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** @param {string} folder */
export function addToPath(folder) {
  process.env.PATH = folder + delimiter + process.env.PATH;
}

/** Where cargo puts what it builds. */
export function targetFolder() {
  const metadata = output(["cargo", "metadata", "--no-deps", "--format-version=1"]);
  if (!metadata) fail("cargo cannot read Cargo.toml; `cargo check` says why");
  return /** @type {string} */ (JSON.parse(metadata).target_directory);
}
