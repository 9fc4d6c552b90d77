// Builds glslang as WebAssembly, once. Its source comes with the crate `glslang-sys`.

import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, posix } from "node:path";
import { Worker } from "node:worker_threads";
import { fail, output, root } from "./shell.mjs";
import { cache, pinnedVersion } from "./tools.mjs";

/** @typedef {import("@yowasp/clang").Tree} Tree */

const DRIVER = readFileSync(join(root, "glslang/compile.cpp"), "utf8");

const SOURCE_FILE =
  /^(compile|SPIRV\/\w+|glslang\/(GenericCodeGen|HLSL|ResourceLimits|MachineIndependent(\/preprocessor)?)\/\w+)\.cpp$/;
const FLAGS = [
  "-Os",
  "-std=c++17",
  "-fno-exceptions",
  "-fno-rtti",
  "-DENABLE_SPIRV",
  "-DENABLE_HLSL",
  "-DNDEBUG",
  "-w",
];
/** glslang recurses along expressions. Its stack lies first, so that an overflow traps. */
const MEMORY = `--stack-first,-z,stack-size=${8 << 20},--max-memory=${512 << 20}`;
const LINKING = ["-mexec-model=reactor", `-Wl,--strip-all,${MEMORY}`];

/** Each takes half a gigabyte. */
const MOST_THREADS = 4;

const recipe = [pinnedVersion("glslang-sys"), SOURCE_FILE, FLAGS, LINKING, DRIVER].join();
const hash = createHash("sha256").update(recipe).digest("hex").slice(0, 12);
export const builtGlslang = join(cache, `glslang-${hash}.wasm`);

/** Prints a line for each file that is done. */
export async function buildGlslang() {
  if (existsSync(builtGlslang)) return;
  const { tree, paths } = sources();
  const waiting = paths.filter((path) => SOURCE_FILE.test(path));
  const total = waiting.length;
  /** @type {Map<string, Uint8Array>} */
  const objects = new Map();
  const report = () => console.log(`Building the GLSL compiler: ${objects.size} of ${total} files`);

  /** @param {Worker} thread */
  async function compileOn(thread) {
    for (let path = waiting.shift(); path; path = waiting.shift()) {
      const object = await clang(thread, ["-c", ...FLAGS, "-I.", path], tree);
      objects.set(`${path.replaceAll("/", "-")}.o`, object);
      report();
    }
  }

  report();
  const count = Math.min(availableParallelism(), MOST_THREADS);
  const threads = Array.from(
    { length: count },
    () => new Worker(new URL("./clang.mjs", import.meta.url)),
  );
  await Promise.all(threads.map(compileOn));
  const linker = /** @type {Worker} */ (threads[0]);
  const module = await clang(
    linker,
    [...LINKING, ...[...objects.keys()].sort()],
    Object.fromEntries(objects),
  );
  await Promise.all(threads.map((thread) => thread.terminate()));
  // Only a finished build gets the name that later ones look for.
  mkdirSync(cache, { recursive: true });
  writeFileSync(`${builtGlslang}.${process.pid}`, module);
  renameSync(`${builtGlslang}.${process.pid}`, builtGlslang);
}

/**
 * @param {Worker} thread
 * @param {string[]} args
 * @param {Tree} files
 * @returns {Promise<Uint8Array>}
 */
async function clang(thread, args, files) {
  thread.postMessage({ args, files });
  const [made] = await once(thread, "message");
  return made;
}

/** All that clang needs, as the folders in memory that it works on. */
function sources() {
  const native = join(crateFolder("glslang-sys"), "native");
  /** @type {[string, string][]} */
  const files = [
    ["compile.cpp", DRIVER],
    ["glslang/build_info.h", readFileSync(join(native, "build_info/glslang/build_info.h"), "utf8")],
  ];
  for (const folder of ["glslang", "SPIRV"]) {
    for (const name of readdirSync(join(native, "glslang", folder), { recursive: true })) {
      const path = posix.join(folder, String(name).replaceAll("\\", "/"));
      if (!/\.(cpp|h|hpp\d*|inl)$/.test(path)) continue;
      files.push([path, withoutDots(readFileSync(join(native, "glslang", path), "utf8"), path)]);
    }
  }
  /** @type {Tree} */
  const tree = {};
  for (const [path, text] of files) {
    let folder = tree;
    for (const name of path.split("/").slice(0, -1)) {
      folder[name] ??= {};
      folder = /** @type {Tree} */ (folder[name]);
    }
    folder[posix.basename(path)] = text;
  }
  return { tree, paths: files.map(([path]) => path).sort() };
}

/**
 * The folders in memory have no `..`, so such an include starts from the top instead.
 * @param {string} text
 * @param {string} path
 */
function withoutDots(text, path) {
  const fromTop = (/** @type {string} */ header) => posix.join(posix.dirname(path), header);
  return text.replace(/#\s*include "(\.\.\/.*?)"/g, (_, header) => `#include <${fromTop(header)}>`);
}

/** @param {string} wanted */
function crateFolder(wanted) {
  const metadata = output(["cargo", "metadata", "--locked", "--format-version=1"]);
  /** @type {{ name: string, manifest_path: string }[]} */
  const packages = metadata ? JSON.parse(metadata).packages : [];
  const crate = packages.find(({ name }) => name === wanted);
  return dirname(crate?.manifest_path ?? fail(`cargo could not fetch ${wanted}`));
}
