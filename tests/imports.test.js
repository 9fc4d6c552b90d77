// The check for import circles, on small crates.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { importFaults } from "../scripts/imports.mjs";

function faultsOf(files) {
  const folder = mkdtempSync(join(tmpdir(), "nirlab-imports-"));
  for (const [name, code] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), code);
  }
  const faults = importFaults(folder);
  rmSync(folder, { recursive: true });
  return faults;
}

const CLEAN = {
  "lib.rs": "mod low;\nmod high;",
  "low/mod.rs": "mod a;\nmod b;\npub use {a::A, b::{B, make_b}};\npub struct Shared;",
  "low/a.rs": 'use super::Shared;\n// use super::B;\npub struct A;\nconst S: &str = "super::B";',
  "low/b.rs": "use super::a::A;\npub struct B(A);",
  "high.rs": "use crate::low::{A, B};",
};

test("a crate in layers has no fault", () => {
  assert.deepEqual(faultsOf(CLEAN), []);
});

test("a circle is found however the import is spelled", () => {
  for (const code of [
    "use super::b::B;",
    "use super::{Shared, B};",
    "use crate::low::{b::{self, B as Other}};",
    "use crate::low::*;\nstruct A(B);",
    "use super::*;\nfn f() { make_b() }",
    "use super::*;\nfn f() { b::hidden() }",
    "struct A(super::B);",
  ]) {
    const faults = faultsOf({ ...CLEAN, "low/a.rs": code });
    assert.equal(faults.length, 1, code);
    assert.match(faults[0], /^a circle: low::a uses low::b::\w+, and low::b uses low::a::A$/, code);
  }
});

test("a folder may not use a later one", () => {
  const faults = faultsOf({ ...CLEAN, "high.rs": "", "low/b.rs": "use crate::high::H;" });
  assert.deepEqual(faults, ["low::b uses high::H, which lib.rs declares later"]);
});
