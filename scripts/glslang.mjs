// Builds glslang as WebAssembly, once. Its source comes with the crate `glslang-sys`.

import { createHash } from "node:crypto";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { fail, output, root, run, say } from "./shell.mjs";
import * as tools from "./tools.mjs";

const DRIVER = join(root, "glslang", "compile.cpp");
const FOLDERS = [
  "glslang/GenericCodeGen",
  "glslang/MachineIndependent",
  "glslang/MachineIndependent/preprocessor",
  "glslang/ResourceLimits",
  "SPIRV",
];
const FLAGS = ["-Os", "-std=c++17", "-fno-exceptions", "-fno-rtti", "-DENABLE_SPIRV", "-DNDEBUG"];
/**
 * A module with no JavaScript of its own needs no `eval`. glslang recurses along expressions, so its stack
 * is large. Above -O1 the link needs a newer Binaryen than conda-forge's emscripten comes with.
 */
const LINKING = [
  "-O1",
  "-Wl,--strip-all",
  "--no-entry",
  "-sSTANDALONE_WASM",
  "-sALLOW_MEMORY_GROWTH",
  "-sSTACK_SIZE=8MB",
];

/** @param {string} destination */
export function buildGlslang(destination) {
  const native = sources();
  const recipe = [native.split(/[/\\]/).at(-2), FLAGS, LINKING, readFileSync(DRIVER)].join();
  const hash = createHash("sha256").update(recipe).digest("hex").slice(0, 12);
  const module = join(tools.cache, `glslang-${hash}.wasm`);
  if (!existsSync(module)) compile(native, module);
  mkdirSync(dirname(destination), { recursive: true });
  copyFileSync(module, destination);
}

function sources() {
  /** @type {{ packages: { name: string, manifest_path: string }[] }} */
  const { packages } = JSON.parse(output(["cargo", "metadata", "--locked", "--format-version=1"]));
  const crate = packages.find(({ name }) => name === "glslang-sys");
  return join(dirname(crate?.manifest_path ?? fail("cargo did not get glslang-sys")), "native");
}

/**
 * @param {string} native
 * @param {string} module
 */
function compile(native, module) {
  tools.emscripten();
  mkdirSync(tools.cache, { recursive: true });
  say("Compiling glslang to WebAssembly. This happens once, and takes a few minutes");
  const files = FOLDERS.map((folder) => join(native, "glslang", folder)).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(".cpp"))
      .map((name) => join(folder, name)),
  );
  const includes = ["glslang", "build_info"].map((folder) => `-I${join(native, folder)}`);
  const folder = mkdtempSync(`${module}.`);
  const inFolder = (/** @type {string[]} */ command) => run(command, {}, folder);
  inFolder(["em++", "-c", ...FLAGS, ...includes, DRIVER, ...files]);
  inFolder(["em++", ...LINKING, ...readdirSync(folder), "-o", "glslang.wasm"]);
  // Only a finished build gets the name that later ones look for.
  renameSync(join(folder, "glslang.wasm"), module);
  rmSync(folder, { recursive: true });
}
