// Inputs that have many of one thing: functions, variables, rules, cases. Each is hard for some part of nirlab.

import { longShader } from "./shader.mjs";

/** @typedef {{ size: number, command: string, write: (size: number) => string }} Shape */

/** @type {(count: number, line: (index: number) => string) => string} */
const lines = (count, line) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");

/** A shader in which %0 is zero and %1 is unknown. */
function nir({ stage = "COMPUTE", declarations = "", code = "", functions = "" }) {
  const start = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)";
  return `shader: MESA_SHADER_${stage}\n${declarations}decl_function main () (entrypoint)\nimpl main {\n${start}\n${code}}\n${functions}`;
}

function glsl({ functions = "", code = "" }) {
  const head =
    "#version 450\nlayout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer B { uint o[]; };";
  return `${head}\n${functions}void main() {\nuint x = o[0], y = o[1];\n${code}o[0] = x + y;\n}\n`;
}

const store = (/** @type {number} */ value) => `@store_ssbo (%${value}, %0, %0) (wrmask=x)\n`;
const variable = (/** @type {string} */ mode, /** @type {string} */ rest) =>
  `decl_var ${mode} INTERP_MODE_NONE none ${rest}`;

const dumps = (/** @type {string} */ before, /** @type {string} */ after) =>
  `// dump: before\n${before}// dump: after\n${after}`;
const CHECK = "check - --shader 2 --runs 1";

/** Each is called once, and runs `code` with its parameter in %1 and a condition in %2. */
const functionsThat = (/** @type {string} */ code) => (/** @type {number} */ n) =>
  nir({
    code: lines(n, (i) => `call f${i} %1`),
    functions: lines(
      n,
      (i) =>
        `decl_function f${i} (32 a)\nimpl f${i} {\n32 %0 = load_const (0)\n32 %1 = @load_param (param_idx=0)\n1 %2 = ieq %0, %1\n${code}}`,
    ),
  });
const earlyReturns = functionsThat(`if %2 {\nreturn\n}\n${store(1)}`);
const returnsFromLoops = functionsThat(
  `loop {\nif %2 {\nreturn\n}\n${store(1)}break\n}\n${store(0)}`,
);

/** Rules for one op, and an expression for each. `factors` gives the constants that tell a rule from the others. */
const rulesBy =
  (/** @type {(index: number) => number[]} */ factors) => (/** @type {number} */ n) => {
    const rules = lines(
      n,
      (i) => `(('iadd', ('imul', a, ${factors(i)[0]}), ${factors(i)[1]}), ('ixor', a, ${i})),`,
    );
    const code = lines(n, (i) => {
      const [last, [factor, term]] = [4 * i + 1, factors(i)];
      return `32 %${last + 1} = load_const (${factor})\n32 %${last + 2} = load_const (${term})\n32 %${last + 3} = imul %${last}, %${last + 1}\n32 %${last + 4} = iadd %${last + 3}, %${last + 2}`;
    });
    return `// passes: apply_rules(rules=${JSON.stringify(rules)})\n${nir({ code: code + store(4 * n + 1) })}`;
  };

/** @type {Record<string, Shape>} */
export const SHAPES = {
  "functions with returns": { size: 2000, command: "opt - -p lower_returns", write: earlyReturns },
  "functions to inline": { size: 2000, command: "opt - -p inline_functions", write: earlyReturns },
  "functions with loops": {
    size: 1000,
    command: "opt - -p lower_returns,opt_loop_unroll,opt_licm,opt_sink,cleanup,divergence_analysis",
    write: returnsFromLoops,
  },
  "constants through loops, then registers": {
    size: 500,
    command: "opt - -p lower_vars_to_ssa,opt_sccp,allocate_registers(count=8)",
    write: (n) =>
      glsl({
        code:
          lines(
            n,
            (i) =>
              `uint v${i} = x + ${i}u, k${i} = 1u;\nfor (uint i = 0; i < x; i++) { if (k${i} != 1u) k${i}++; v${i} += k${i}; }`,
          ) + lines(n, (i) => `x ^= v${i};`),
      }),
  },
  "lines of GLSL": { size: 2000, command: "opt -", write: longShader },
  "a chain of calls": {
    size: 90,
    command: "opt - -p from_source",
    write: (n) =>
      glsl({
        functions: `uint f0(uint a) { return a + 1u; }\n${lines(n, (i) => `uint f${i + 1}(uint a) { return f${i}(a * 3u) + ${i}u; }`)}`,
        code: `x = f${n}(x);\n`,
      }),
  },
  "cases that fall through": {
    size: 300,
    command: "opt - -p optimize",
    write: (n) =>
      glsl({
        code: `switch (x) {\n${lines(n, (i) => `case ${i}u: y *= ${i + 3}u; if (y == 7u) break;`)}default: y = 0u;\n}\n`,
      }),
  },
  "early returns": {
    size: 90,
    command: "opt - -p optimize",
    write: (n) => glsl({ code: lines(n, (i) => `if (x == ${i}u) { o[1] = y; return; } y += x;`) }),
  },
  "lines of WGSL": {
    size: 1000,
    command: "opt -",
    write: (n) =>
      `@group(0) @binding(0) var<storage, read_write> o: array<u32>;\n@compute @workgroup_size(1) fn main() {\nvar x = o[0];\n${lines(n, (i) => `x = x * 3u + ${i}u;`)}o[0] = x;\n}\n`,
  },
  "rules that differ in a constant": {
    size: 500,
    command: "opt -",
    write: rulesBy((i) => [i + 2, 1]),
  },
  "rules that differ in two": {
    size: 500,
    command: "opt -",
    write: rulesBy((i) => [2 + (i % 70), 1 + Math.floor(i / 70)]),
  },
  "uses of one value": {
    size: 2000,
    command: "opt -",
    write: (n) =>
      `// passes: apply_rules(rules="(('iadd', 'a(is_only_used_by_fadd)', b), b),")\n${nir({ code: lines(n, (i) => `32 %${i + 2} = iadd %1, %${i + 1}`) + store(n + 1) })}`,
  },
  "uniforms by their base": {
    size: 2000,
    command: "run -",
    write: (n) =>
      nir({
        declarations: lines(n, (i) => variable("uniform", `uint u${i} (${i}, ${i}, 0)`)),
        code:
          lines(
            n,
            (i) =>
              `32 %${2 * i + 2} = @load_uniform (%0) (base=${i}, range=1, dest_type=uint32)\n32 %${2 * i + 3} = iadd %${2 * i + 1}, %${2 * i + 2}`,
          ) + store(2 * n + 1),
      }),
  },
  "buffers in two dumps": {
    size: 3000,
    command: CHECK,
    write(n) {
      const declarations = lines(n, (i) => variable("ssbo", `uint b${i} (0, 0, ${i + 1})`));
      const before = lines(
        n,
        (i) =>
          `32 %${i + 2} = deref_var &b${i} (ssbo uint)\n@store_deref (%${i + 2}, %1) (wrmask=x)`,
      );
      const after = lines(
        n,
        (i) => `32 %${i + 2} = load_const (${i + 1})\n@store_ssbo (%1, %${i + 2}, %0) (wrmask=x)`,
      );
      return dumps(nir({ declarations, code: before }), nir({ declarations, code: after }));
    },
  },
  "outputs by their slots": {
    size: 2000,
    command: "run -",
    write: (n) =>
      nir({
        stage: "VERTEX",
        declarations: lines(n, (i) =>
          variable("shader_out", `float o${i} (VARYING_SLOT_VAR${i}.x, 0, 0)`),
        ),
        code: lines(
          n,
          (i) =>
            `@store_output (%1, %0) (base=${i}, wrmask=x, component=0, io location=VARYING_SLOT_VAR${i} slots=1)`,
        ),
      }),
  },
  "samplers by their numbers": {
    size: 2000,
    command: "run -",
    write: (n) =>
      nir({
        declarations: lines(n, (i) => variable("uniform", `sampler2D t${i} (${i}, ${i}, ${i})`)),
        code: lines(n, (i) => `32x4 %${i + 2} = (float32)txf %0 (coord), ${i} (texture)`),
      }),
  },
  "locals around calls": {
    size: 2000,
    command: "run -",
    write: (n) =>
      nir({
        code:
          lines(n, (i) => variable("", `uint[100] v${i}`)) +
          lines(n, (i) => `32 %${i + 2} = deref_var &v${i} (function_temp uint[100])\ncall f`),
        functions: "decl_function f ()\nimpl f {\n}\n",
      }),
  },
  "printf formats": {
    size: 2000,
    command: "run -",
    write: (n) =>
      nir({
        declarations: lines(n, (i) => `decl_printf ${i + 1} "line ${i}"`),
        code: `32 %2 = undefined\n${lines(n, (i) => `32 %${i + 3} = @printf (%2) (fmt_idx=${i + 1})`)}`,
      }),
  },
  "outputs that are renamed": {
    size: 2000,
    command: CHECK,
    write(n) {
      const named = (/** @type {string} */ name) =>
        nir({
          stage: "VERTEX",
          declarations: lines(n, (i) =>
            variable("shader_out", `uint ${name}${i} (VARYING_SLOT_VAR${i}.x, ${i}, 0)`),
          ),
          code: lines(
            n,
            (i) =>
              `32 %${i + 2} = deref_var &${name}${i} (shader_out uint)\n@store_deref (%${i + 2}, %1) (wrmask=x)`,
          ),
        });
      return dumps(named("a"), named("block.b"));
    },
  },
};
