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
 * Runs a program in the project's folder, and tells whether it succeeded.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function attempt([program = "", ...args], env = {}) {
  const options = { cwd: root, env: { ...process.env, ...env } };
  return spawnSync(program, args, { ...options, stdio: "inherit" }).status === 0;
}

/**
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(command, env) {
  if (!attempt(command, env)) fail(`\`${command.join(" ")}\` failed`);
}

/**
 * What a program prints, or nothing if it is missing or fails.
 * @param {string[]} command
 */
export function output([program = "", ...args]) {
  const result = spawnSync(program, args, { cwd: root, encoding: "utf8" });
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
