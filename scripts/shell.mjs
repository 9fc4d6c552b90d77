// Running programs, and saying so.

import { spawnSync } from "node:child_process";
import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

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
 * Runs a program, by default in the project's folder, and tells whether it succeeded.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function attempt([program = "", ...args], env = {}, cwd = root) {
  const options = { cwd, env: { ...process.env, ...env } };
  return spawnSync(program, args, { ...options, stdio: "inherit" }).status === 0;
}

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(command, env, cwd = root) {
  if (!attempt(command, env, cwd)) fail(`\`${command.join(" ")}\` failed`);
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
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isExecutable);
}

/** @param {string} path */
function isExecutable(path) {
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
