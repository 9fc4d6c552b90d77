//! Writes a shader that runs, with work for every pass and results to compare.

use super::generate::{Generator, generate};

const DECLARATIONS: &str = "workgroup_size: 2, 1, 1
shared_size: 64
decl_struct Item { uint key; vec3 point; }
decl_struct Items { uint count; Item[] items; }
decl_printf 1 \"%d %f\\n\"
decl_var ssbo INTERP_MODE_NONE none Items data (~0, 0, 2)
decl_var uniform INTERP_MODE_NONE none vec2[4] table (0, 0, 0)
decl_var uniform INTERP_MODE_NONE none float gain (1, 0, 0)
decl_var shader_out INTERP_MODE_NONE none float[4] result (VARYING_SLOT_VAR0.x, 0, 0)
decl_var system INTERP_MODE_NONE none uvec3 id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
decl_function note (32 value)
impl note {
32 %0 = @load_param (param_idx=0)
32 %1 = load_const (1)
32 %2 = load_const (128)
1 %3 = ult %0, %2
if %3 {
return
}
32 %4 = @ssbo_atomic (%1, %2, %0) (access=none, atomic_op=iadd)
}";

const LOCALS: &str = "decl_var  INTERP_MODE_NONE none printf args
decl_var  INTERP_MODE_NONE none Item[4] own
decl_var  INTERP_MODE_NONE none Item one
decl_var  INTERP_MODE_NONE none Item other
decl_var  INTERP_MODE_NONE none uint start = { 0x00000005 }
";

const UNARY: [&str; 10] =
    ["frexp_sig", "frexp_exp", "mov", "u2f32", "fneg", "fabs", "inot", "ineg", "fsat", "bit_count"];
const BINARY: [&str; 16] = [
    "iadd", "isub", "imul", "iand", "ior", "ixor", "ishl", "ushr", "udiv", "umod", "umin", "imax",
    "fadd", "fmul", "fmin", "fsub",
];
const CONSTANTS: [u32; 9] = [0, 0, 1, 2, 4, 31, 0x3f80_0000, 0x8000_0000, u32::MAX];

pub fn shader(choices: &[u32]) -> String {
    super::shader(DECLARATIONS, &(LOCALS.to_owned() + &generate(choices, statement)))
}

fn statement(g: &mut Generator, depth: u32) {
    let (kind, detail, a, b) = (g.choose() % 27, g.choose() as usize, g.value(), g.value());
    match kind {
        0 | 1 => g.scalar(format!("load_const ({:#x})", CONSTANTS[detail % CONSTANTS.len()])),
        2..=4 => g.scalar(format!("{} %{a}, %{b}", BINARY[detail % BINARY.len()])),
        5 => g.scalar(format!("{} %{a}", UNARY[detail % UNARY.len()])),
        6 => {
            let vector = g.define("32x3", format!("vec3 %{a}, %{b}, %{a}"));
            let mixed = g.define(
                "32x2",
                format!("{} %{vector}.zy, %{vector}.yy", BINARY[detail % BINARY.len()]),
            );
            g.scalar(if detail % 3 == 0 {
                format!("fdot2 %{mixed}, %{vector}.xy")
            } else {
                format!("mov %{mixed}.y")
            });
        }
        7 | 8 => {
            let (block, stride, index) = (constant(g, 0), constant(g, 8), masked(g, a));
            let offset = g.define("32", format!("amul %{index}, %{stride}"));
            let loaded =
                g.define("32x2", format!("@load_ssbo (%{block}, %{offset}) (access=none)"));
            g.scalar(format!("mov %{loaded}.y"));
        }
        9..=11 => {
            let (block, offset) = (constant(g, 1), constant(g, 4 * (detail % 16)));
            g.scalar(format!(
                "@ssbo_atomic (%{block}, %{offset}, %{a}) (access=none, atomic_op=ixor)"
            ));
        }
        12 => {
            let vector = g.define("32x4", format!("vec4 %{a}, %{b}, %{a}, %{b}"));
            let (image, dimension) =
                (constant(g, detail % 4), ["1D", "2D", "Cube", "2D-MSAA"][detail % 4]);
            let texel = g.define(
                "32x4",
                format!(
                    "@image_load (%{image}, %{vector}, %{b}, %{image}) (image_dim={dimension})"
                ),
            );
            g.scalar(format!("mov %{texel}.w"));
        }
        13 => {
            let (table, index) =
                (g.define("32", "deref_var &table (uniform vec2[4])".into()), masked(g, a));
            let row = g.define("32", format!("deref_array &(*%{table})[%{index}] (uniform vec2)"));
            let pair = g.define("32x2", format!("@load_deref (%{row}) (access=none)"));
            let result = g.define("32", "deref_var &result (shader_out float[4])".into());
            let element = g.define(
                "32",
                format!("deref_array &(*%{result})[{}] (shader_out float)", detail % 4),
            );
            let product = g.define("32", format!("fmul %{pair}.y, %{b}"));
            g.line(format!("@store_deref (%{element}, %{product}) (wrmask=x, access=none)"));
        }
        14 => {
            let args = g.define("64", "deref_var &args (function_temp printf)".into());
            let double = g.define("64", format!("u2f64 %{b}"));
            for (member, value) in
                [("arg_1 (function_temp uint)", a), ("arg_2 (function_temp double)", double)]
            {
                let field = g.define("64", format!("deref_struct &%{args}->{member}"));
                g.line(format!("@store_deref (%{field}, %{value}) (wrmask=x, access=none)"));
            }
            g.scalar(format!("@printf (%{args}) (fmt_idx=1)"));
        }
        15 | 16 => {
            let ((from, from_mode), (to, to_mode)) = (item(g, detail, a), item(g, detail / 5, b));
            let key = g.define("32", format!("deref_struct &%{from}->key ({from_mode} uint)"));
            g.line(format!("@store_deref (%{key}, %{a}) (wrmask=x, access=none)"));
            if detail % 7 < 3 {
                g.line(format!("@copy_deref (%{to}, %{from}) (dst_access=0, src_access=0)"));
            }
            let key = g.define("32", format!("deref_struct &%{to}->key ({to_mode} uint)"));
            let loaded = g.define("32", format!("@load_deref (%{key}) (access=none)"));
            // It may be undefined, so it is stored and not used.
            let (block, offset) = (constant(g, 1), constant(g, 64 + 4 * (detail % 16)));
            g.line(format!("@store_ssbo (%{loaded}, %{block}, %{offset}) (wrmask=x, access=none)"));
        }
        17 => {
            let variable = g.define("32", "deref_var &id (system uvec3)".into());
            let id = g.define("32x3", format!("@load_deref (%{variable}) (access=none)"));
            g.scalar(format!("mov %{id}.{}", ["x", "y", "z"][detail % 3]));
        }
        18 | 19 if depth < 3 => g.branch(depth, a, b),
        20 if depth < 3 => g.repeat(depth, a, b),
        21 if detail % 2 == 0 => g.line(format!("call note %{a}")),
        22 => {
            let divisor = constant(g, detail % 23);
            let op = ["udiv", "umod", "idiv", "irem", "imod"][detail % 5];
            g.scalar(format!("{op} %{a}, %{divisor}"));
        }
        23 => {
            let x = g.define("64", format!("pack_64_2x32_split %{a}, %{b}"));
            let y = g.define("64", format!("i2i64 %{b}"));
            let op = ["iadd", "isub", "imul", "umin", "imax", "ixor", "imul_high"][detail % 7];
            let result = g.define("64", format!("{op} %{x}, %{y}"));
            let shifted = g.define("64", format!("ishr %{result}, %{a}"));
            g.scalar(format!("u2u32 %{shifted}"));
        }
        24 if depth < 3 => {
            let start = constant(g, detail % 4);
            g.repeat(depth, a, start);
        }
        25 => {
            let start = g.define("32", "deref_var &start (function_temp uint)".into());
            g.scalar(format!("@load_deref (%{start}) (access=none)"));
            g.line(format!("@store_deref (%{start}, %{a}) (wrmask=x, access=none)"));
        }
        _ => {
            let condition = g.define(
                "1",
                format!("{} %{a}, %{b}", ["ieq", "ilt", "uge", "flt", "feq"][detail % 5]),
            );
            g.scalar(format!("bcsel %{condition}, %{b}, %{a}"));
        }
    }
}

fn constant(g: &mut Generator, value: usize) -> u32 {
    g.define("32", format!("load_const ({value:#x})"))
}

fn masked(g: &mut Generator, value: u32) -> u32 {
    let mask = constant(g, 3);
    g.define("32", format!("iand %{value}, %{mask}"))
}

/// A deref of some `Item`, and its mode.
fn item(g: &mut Generator, choice: usize, index: u32) -> (u32, &'static str) {
    let (array, mode) = match choice % 5 {
        0 | 1 => {
            return (g.define("32", "deref_var &one (function_temp Item)".into()), "function_temp");
        }
        2 => {
            return (
                g.define("32", "deref_var &other (function_temp Item)".into()),
                "function_temp",
            );
        }
        3 => (g.define("32", "deref_var &own (function_temp Item[4])".into()), "function_temp"),
        _ => {
            let block = g.define("32", "deref_var &data (ssbo Items)".into());
            (g.define("32", format!("deref_struct &%{block}->items (ssbo Item[])")), "ssbo")
        }
    };
    let index = masked(g, index);
    (g.define("32", format!("deref_array &(*%{array})[%{index}] ({mode} Item)")), mode)
}
