// The npm package's functions, as released. Frozen, like all in this folder: see main.rs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { check, link, opt, passes, run } from "nirlab";

const data = (name) => readFileSync(new URL(`data/${name}`, import.meta.url), "utf8");

/** An object may have more fields than are expected. */
function assertFields(actual, expected) {
  const fields = Object.keys(expected).map((key) => [key, actual[key]]);
  assert.deepEqual(Object.fromEntries(fields), expected);
}

function assertStrings(...values) {
  for (const value of values) assert.match(value, /./);
}

const AMUL = "// passes: lower_amul\n32 %2 = amul %0, %1";
const FREXP = "32 %1 = frexp_exp %0";
const TWELVE = { values: { 0: { f32: [12] } } };

test("opt takes the input's passes unless others are given", async () => {
  const { text, counts, problems } = await opt(AMUL);
  assert.equal(text, "32    %2 = imul24 %0, %1\n");
  assertFields(counts, { added: 0, removed: 0, changed: 1, moved: 0, unchanged: 0 });
  assert.ok(problems.every(({ severity }) => severity === "note"));
  assert.equal((await opt(AMUL, { passes: "" })).text, "32    %2 = amul %0, %1\n");
  assert.doesNotMatch((await opt(data("reproducer.nir"))).text, /frexp_sig/);

  const log = data("passes.log");
  assertFields((await opt(log, { passes: "opt_dce" })).counts, { removed: 1, unchanged: 4 });
  assert.match((await opt(log, { shader: 3 })).text, /= iadd/);
});

test("problems have a severity, a message and a place", async () => {
  const { problems } = await opt("32 %0 = undefined\n32 %1 = frobnicate %0");
  const { message, place } = problems.find(({ severity }) => severity === "warning");
  assertStrings(message);
  assertFields(place, { line: 2, column: 1, from: 18, to: 39 });
});

test("run takes inputs as an object or as JSON", async () => {
  for (const inputs of [TWELVE, JSON.stringify(TWELVE)]) {
    const { memory, json, problems } = await run(FREXP, { inputs });
    assert.deepEqual(memory.values[1].u32, [4]);
    assert.deepEqual([JSON.parse(json), problems], [memory, []]);
  }
  assert.ok((await run(FREXP)).memory.values[1]);

  const inputs = { ssbo: { 0: { u32: [5] } } };
  assert.deepEqual((await run(data("passes.log"), { shader: 3, inputs })).memory.ssbo[0].u32, [10]);

  // Without `exact`, the pass gives an infinity the significand 0.5.
  const options = {
    passes: "lower_frexp(exact=false)",
    inputs: { ssbo: { 0: { f32: ["inf", 0] } } },
  };
  assert.deepEqual((await run(data("frexp.nir"), options)).memory.ssbo[0].f32, [0.5, "-inf"]);
});

test("run has 64-bit integers in full in its JSON, and warns of an access out of bounds", async () => {
  const inputs = '{"values": {"0": {"u64": [18446744073709551614]}}}';
  assert.match((await run("64 %1 = mov %0", { inputs })).json, /18446744073709551614/);
  const { problems } = await run(data("frexp.nir"), { inputs: { ssbo: { 0: { size: 4 } } } });
  assert.deepEqual([problems[0].severity, problems[0].place.line], ["warning", 12]);
});

test("check gives each of its verdicts", async () => {
  const found = await check(FREXP, { passes: "lower_frexp(exact=false)" });
  assertFields(found, { state: "differs", pass: [0, "lower_frexp"], fix: "exact" });
  assertStrings(found.message, found.inputs);
  const again = (passes) => check(FREXP, { passes, inputs: found.inputs });
  assertFields(await again("lower_frexp(exact=false)"), { state: "differs" });
  assertFields(await again("lower_frexp(exact)"), { state: "noDifference", runs: 1, discarded: 0 });

  const fine = { state: "noDifference" };
  assertFields(await check(FREXP, { passes: "lower_frexp(exact=false)", inputs: TWELVE }), fine);
  assertFields(await check(data("passes.log"), { passes: "lower_amul", shader: 2 }), fine);
  assertFields(await check(data("reduced.nir")), { state: "differs" });

  const { state, reason } = await check(`${AMUL}\ncall elsewhere`);
  assert.equal(state, "cannotTell");
  assert.match(reason, /elsewhere/);
});

test("link starts with its base, and depends on the passes and the shader", async () => {
  assert.match(await link(AMUL), /^http:\/\/localhost:5173\/#v\d+\.[\w-]+$/);
  const base = "https://example.org/nirlab/";
  const choices = [{}, { passes: "opt_dce" }, { shader: 2 }];
  const links = await Promise.all(choices.map((one) => link(data("passes.log"), { base, ...one })));
  assert.ok(links.every((made) => made.startsWith(`${base}#v`)));
  assert.equal(new Set(links).size, 3);
});

test("passes lists every pass with its options", async () => {
  const listed = await passes();
  const optionOf = (pass, option) =>
    listed.find(({ name }) => name === pass).options.find(({ name }) => name === option);
  for (const line of data("passes.txt").trim().split("\n")) {
    const [pass, ...settings] = line.match(/[\w=]+/g);
    const { summary, group, promise } = listed.find(({ name }) => name === pass);
    assertStrings(summary, group, promise);
    for (const [option, value] of settings.map((setting) => setting.split("="))) {
      // The four corrections are on since 0.3.0.
      const isCorrection = /^(unsigned_check|exact|no_wrap|check_sample)$/.test(option);
      assert.equal(optionOf(pass, option).default, isCorrection ? "true" : value);
      assertStrings(optionOf(pass, option).help);
    }
  }
  assertFields(optionOf("lower_frexp", "exact"), { kind: "flag", choices: [], closesHole: true });
  assertFields(optionOf("lower_printf", "max_buffer_size"), { kind: "number", closesHole: false });
  const { kind, choices } = optionOf("lower_io", "unit");
  assert.deepEqual([kind, choices.slice(0, 2)], ["choice", ["scalar", "vec4"]]);
});

test("bad input, and a run that cannot finish, reject with an Error", async () => {
  const refusal = (error) =>
    error.constructor !== WebAssembly.RuntimeError && error instanceof Error;
  for (const call of [opt, run, check, link]) {
    await assert.rejects(call("32 %1 = iadd %0", { passes: "opt_dce" }), refusal);
    await assert.rejects(call(AMUL, { passes: "no_such_pass" }), refusal);
    for (const shader of [0, 2]) await assert.rejects(call(AMUL, { shader }), refusal);
  }
  for (const call of [run, check]) await assert.rejects(call(AMUL, { inputs: "{" }), refusal);
  await assert.rejects(run("32 %1 = frobnicate %0"), /frobnicate/);
});
