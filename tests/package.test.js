// What the npm package has gained since the release that `released/package.test.js` holds frozen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, link, opt, run } from "nirlab";

const data = (name, encoding) => readFileSync(new URL(`data/${name}`, import.meta.url), encoding);

for (const name of [
  "runs/collatz.comp",
  "source/control-flow.comp",
  "source/layouts.comp",
  "wgsl/pointers.wgsl",
  "subgroups/scans.spv",
]) {
  test(`${name} leaves Mesa's memory`, async () => {
    const beside = (ending) => JSON.parse(data(name.replace(/\w+$/, ending), "utf8"));
    const source = data(name, name.endsWith(".spv") ? undefined : "utf8");
    const { memory } = await run(source, { passes: "from_source", inputs: beside("inputs.json") });
    assert.deepEqual(memory.ssbo[0], beside("expected.json").ssbo[0]);
  });
}

test("each function takes source, with a stage or an entry point", async () => {
  const either = "#version 330\nin vec4 a;\nout vec4 b;\nvoid main() { b = a; }";
  assert.match((await opt(either, { stage: "vertex" })).text, /MESA_SHADER_VERTEX/);
  assert.equal((await check(either, { passes: "lower_io" })).state, "noDifference");
  assert.match(await link(either), /#v1\./);
  const two = "@compute @workgroup_size(1) fn a() {}\n@compute @workgroup_size(2) fn b() {}";
  assert.match((await opt(two, { entry: "b" })).text, /workgroup_size: 2/);
  await assert.rejects(opt(two, { entry: "c" }), /no entry point/);
  await assert.rejects(opt(either.replace("= a", "= c")), /^Error: 4:19: `c`: undeclared/);
});

test("WGSL that overflows the stack is refused, and the next shader compiles", async () => {
  const summing = (terms) =>
    `@compute @workgroup_size(1) fn main() { var x = 1u; x = x${" + x".repeat(terms)}; }`;
  for (let turn = 0; turn < 2; turn++) {
    await assert.rejects(opt(summing(100_000)), /stack limit/);
    assert.match((await opt(summing(1))).text, /iadd/);
  }
});
