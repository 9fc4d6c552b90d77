// Fails if Rust modules import each other in a circle, or if one uses another that lib.rs declares after it.
//
// The files and folders that share a folder are compared. A name that comes through a `mod.rs` counts
// for the file that it is re-exported from. What a `mod.rs` defines itself belongs to all of its files.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {string[]} Path The modules from the crate's root, such as `["ir", "builder", "emit"]`. */
/** @typedef {{ path: Path, code: string }} Module */

/**
 * All modules below a folder, by their paths, without comments, strings and unit tests.
 * @param {string} folder
 * @param {Path} path
 * @returns {Module[]}
 */
function modulesIn(folder, path = []) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = join(folder, entry.name);
    if (entry.isDirectory()) {
      return existsSync(join(file, "mod.rs")) ? modulesIn(file, [...path, entry.name]) : [];
    }
    if (!entry.name.endsWith(".rs")) return [];
    const [product = ""] = readFileSync(file, "utf8").split("#[cfg(test)]\nmod ");
    const code = product.replace(/\/\/.*|r#"[\s\S]*?"#|'\\?"'|"(?:\\[\s\S]|[^"\\])*"/g, "");
    const isRoot = ["mod.rs", "lib.rs", "main.rs"].includes(entry.name);
    return [{ path: isRoot ? path : [...path, entry.name.slice(0, -3)], code }];
  });
}

/**
 * `a::{b, c::d}` gives `a::b` and `a::c::d`.
 * @param {string} tree
 * @returns {Path[]}
 */
function pathsOf(tree) {
  const innermost = /((?:\w+::)*)\{([^{}]*)\}/;
  let flat = tree.replace(/ as \w+/g, "").replace(/\s/g, "");
  while (innermost.test(flat)) {
    flat = flat.replace(innermost, (_, prefix, /** @type {string} */ list) =>
      list.replace(/[^,]+/g, (item) => prefix + item),
    );
  }
  return flat.match(/[^,]+/g)?.map((path) => path.split("::")) ?? [];
}

/**
 * What a module names, each from the crate's root. A glob stands for the types, modules and functions in its code.
 * @param {Module} module
 * @returns {Path[]}
 */
function importsOf({ path, code }) {
  const uses = [...code.matchAll(/\buse ([^;<]+);/g)].flatMap(([, tree = ""]) => pathsOf(tree));
  const inline = code.replace(/\buse [^;<]+;/g, "").match(/\b(?:crate|super)(?:::\w+)+/g) ?? [];
  const names = [...new Set(code.match(/(?<!::|\.|fn )\b(?:[A-Z]\w*|\w+(?=::|\())/g))];
  return [...uses, ...inline.flatMap(pathsOf)].flatMap((written) => {
    const ups = written.filter((word) => word === "super").length;
    const start = written[0] === "crate" ? [] : path.slice(0, path.length - ups);
    const whole = [
      ...start,
      ...written.filter((word) => !["crate", "super", "self"].includes(word)),
    ];
    return whole.at(-1) === "*" ? names.map((name) => [...whole.slice(0, -1), name]) : [whole];
  });
}

/**
 * For each module, the siblings that it or a module within it uses, each with an example.
 * @param {Module[]} modules
 */
function siblingsUsed(modules) {
  const imports = new Map(modules.map((module) => [module.path.join("::"), importsOf(module)]));
  /** @type {(path: Path) => Path} */
  const definedIn = (path) => {
    const length =
      path.findLastIndex((_, last) => imports.has(path.slice(0, last + 1).join("::"))) + 1;
    const module = path.slice(0, length);
    const isChild = (/** @type {Path} */ it) =>
      module.every((word, at) => it[at] === word) &&
      imports.has(it.slice(0, length + 1).join("::"));
    const source = imports
      .get(module.join("::"))
      ?.find((it) => it.at(-1) === path[length] && isChild(it));
    return source ? definedIn(source) : module;
  };
  /** @type {Map<string, Map<string, string>>} */
  const used = new Map();
  for (const { path } of modules) {
    for (const imported of imports.get(path.join("::")) ?? []) {
      const target = definedIn(imported);
      const fork = path.findIndex((word, at) => word !== target[at]);
      if (fork < 0 || fork >= target.length) continue;
      const from = path.slice(0, fork + 1).join("::");
      const example = `${path.join("::")} uses ${target.join("::")}::${imported.at(-1)}`;
      used.set(
        from,
        (used.get(from) ?? new Map()).set(target.slice(0, fork + 1).join("::"), example),
      );
    }
  }
  return used;
}

/**
 * What is wrong with the imports of the crate whose root is in this folder.
 * @param {string} folder
 * @returns {string[]}
 */
export function importFaults(folder) {
  const modules = modulesIn(folder);
  const used = siblingsUsed(modules);
  const faults = [];

  const root = existsSync(join(folder, "lib.rs"))
    ? modules.find(({ path }) => path.length === 0)
    : undefined;
  const layers = [...(root?.code.matchAll(/\bmod (\w+);/g) ?? [])].map(([, name = ""]) => name);
  for (const [rank, layer] of layers.entries()) {
    for (const [other, example] of used.get(layer) ?? []) {
      if (layers.indexOf(other) > rank) faults.push(`${example}, which lib.rs declares later`);
    }
  }

  const finished = new Set();
  /** @type {(trail: string[], module: string) => void} */
  const visit = (trail, module) => {
    if (trail.includes(module)) {
      const circle = trail.slice(trail.indexOf(module));
      const steps = circle.map((from, at) => used.get(from)?.get(circle[at + 1] ?? module));
      faults.push(`a circle: ${steps.join(", and ")}`);
    } else if (!finished.has(module)) {
      for (const next of used.get(module)?.keys() ?? []) visit([...trail, module], next);
      finished.add(module);
    }
  };
  for (const module of used.keys()) visit([], module);
  return faults;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const faults = ["src", "src/bin/nirlab"].flatMap(importFaults);
  for (const fault of faults) console.error(fault);
  process.exitCode = faults.length > 0 ? 1 : 0;
}
