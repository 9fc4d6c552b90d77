// The WebAssembly module, through the npm package's functions, against the native command line.

import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import * as nirlab from "../../npm/index.js";
import { data, dataPath } from "./lab.js";
import { native } from "./native.js";

const namesIn = (folder, ending) =>
  readdirSync(dataPath(folder), { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);

const EVERY_PASS =
  "lower_printf, lower_io, robust_vulkan, lower_frexp, lower_alu_to_scalar, cleanup";

test("every dump is lowered to the same text", async () => {
  const names = namesIn("dumps", ".nir");
  expect(names.length).toBeGreaterThan(20);
  for (const name of names) {
    const { text } = await nirlab.opt(data(name), { passes: EVERY_PASS });
    expect(text, name).toBe(native(["opt", "-", "-p", EVERY_PASS], data(name)));
  }
});

test("GLSL is compiled to the same text", async () => {
  const limits =
    "TessPatchComponents GeometryUniformComponents GeometryVaryingComponents TessControlOutputComponents TessControlTextureImageUnits DrawBuffers";
  const stores = limits.split(" ").map((name, index) => `x[${index}] = gl_Max${name};`);
  const sources = [
    `#version 450\nbuffer B { int x[]; };\nvoid main() { ${stores.join(" ")} }`,
    ...[...namesIn("source", ".comp"), ...namesIn("pictures", ".frag")].map(data),
  ];
  for (const source of sources) {
    expect((await nirlab.opt(source, { passes: "" })).text).toBe(
      native(["opt", "-", "-p", ""], source),
    );
  }
});

test("every run leaves the same memory", async () => {
  for (const name of namesIn("runs", ".early.nir")) {
    const inputs = name.replace("early.nir", "inputs.json");
    const { json } = await nirlab.run(data(name), { inputs: data(inputs) });
    expect(`${json}\n`, name).toBe(
      native(["run", "-", "--json", "--inputs", dataPath(inputs)], data(name)),
    );
  }
});

test("a seed finds the same counterexample", async () => {
  for (const name of namesIn("passes", ".before.nir").filter((name) => /frexp|printf/.test(name))) {
    const { message, inputs } = await nirlab.check(data(name));
    const expected = JSON.parse(native(["check", "-", "--json"], data(name)));
    expect([message, JSON.parse(inputs)], name).toEqual([expected.reason, expected.inputs]);
  }
});

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");
const START = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n1 %2 = ieq %1, %1";

const EXTREMES = {
  "a chain of 100,000 definitions": [
    `${START}\n32 %3 = mov %1\n${lines(100_000, (n) => `32 %${n + 4} = iadd %${n + 3}, %1`)}\n@store_ssbo (%100003, %0, %0)`,
    2 * 100_001,
  ],
  "1,000 levels of nesting": [
    `${START}\n${lines(500, () => "loop {\nif %2 {")}\n32 %3 = ineg %1\n@store_ssbo (%3, %0, %0)\n${lines(500, () => "}\nbreak\n}")}`,
    2 ** 32 - 2,
  ],
  "huge numbers": [
    `decl_var  INTERP_MODE_NONE none uint[4000000000][4000000000] vast\n${START}
    32 %4000000000 = deref_var &vast (function_temp uint[4000000000][4000000000])
    32 %4 = deref_array &(*%4000000000)[%1] (function_temp uint[4000000000])
    32 %5 = deref_array &(*%4)[2000000000] (function_temp uint)
    @store_deref (%5, %1)\n32 %6 = @load_deref (%5)\n32 %7 = iadd %6, %6\n@store_ssbo (%7, %0, %0)`,
    4,
  ],
};

for (const [name, [code, stored]] of Object.entries(EXTREMES)) {
  test(`all passes, a run and a check fit the small stack with ${name}`, async () => {
    const input = `shader: MESA_SHADER_COMPUTE\nimpl main {\n${code}\n}`;
    const options = { passes: EVERY_PASS, inputs: { ssbo: { 0: { u32: [2] } } } };
    expect(
      (await nirlab.opt(input, options)).text === native(["opt", "-", "-p", EVERY_PASS], input),
    ).toBe(true);
    expect((await nirlab.run(input, options)).memory.ssbo[0].u32).toEqual([stored]);
    expect((await nirlab.check(input, options)).state).toBe("noDifference");
  });
}
