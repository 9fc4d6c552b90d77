//! Shaders of any size that give the passes far more work than real ones do.

/// One call's declarations, and its code given the first free value number.
pub type Pattern = (&'static str, fn(usize) -> String);

pub const PRINTF: Pattern = ("decl_var INTERP_MODE_NONE none printf args", |n| {
    let (field, result) = (n + 1, n + 2);
    format!(
        "64 %{n} = deref_var &args (function_temp printf)\n\
         64 %{field} = deref_struct &%{n}->arg_1 (function_temp uint)\n\
         @store_deref (%{field}, %0) (wrmask=x, access=none)\n\
         32 %{result} = @printf (%0, %{n})\n"
    )
});

pub const IMAGE: Pattern = ("", |n| {
    let (texel, sum, indices) = (n + 1, n + 2, "(image_dim=2D, image_array=false)");
    format!(
        "32x4 %{n} = vec4 %0, %0, %0, %0\n\
         32x4 %{texel} = @image_load (%0, %{n}, %0, %0) {indices}\n\
         32x4 %{sum} = fadd %{texel}, %{n}\n\
         @image_store (%0, %{n}, %0, %{sum}, %0) {indices}\n"
    )
});

/// All in one block, which the passes then split again and again.
pub fn repeated((declarations, code): Pattern, instructions: usize) -> String {
    let code: String = (0..instructions / 4).map(|index| code(1 + 3 * index)).collect();
    format!("impl main {{\n{declarations}\n32 %0 = @load_local_invocation_index\n{code}}}")
}

/// A front end's dump, with work for every pass: each statement has a variable of its own, which an
/// `if` sets and which is read only at the very end.
pub fn front_end(instructions: usize) -> String {
    const STATEMENT: &str = "\
        32 %#01 = deref_var &id (system uvec3)
        32x3 %#02 = @load_deref (%#01)
        32 %#03 = mov %#02.x
        32 %#04 = deref_var &data (ssbo vec2[])
        32 %#05 = deref_array &(*%#04)[%#03] (ssbo vec2)
        32 %#06 = deref_var &v# (function_temp vec2)
        @copy_deref (%#06, %#05)
        1 %#07 = ult %#03, %0
        if %#07 {
            32x2 %#08 = @load_deref (%#06)
            32x2 %#09 = frexp_sig %#08
            @store_deref (%#06, %#09) (wrmask=x)
        }
        32 %#10 = deref_var &limit (uniform uint)
        32 %#11 = @load_deref (%#10)
        32 %#12 = isub %0, %0
        32 %#13 = iadd %#11, %#12
        1 %#14 = ieq %0, %0
        if %#14 {
            @store_shared (%#13, %0) (base=0, wrmask=x)
        }
    ";
    const END: &str = "32x2 %#15 = @load_deref (%#06)\n@store_deref (%#05, %#15) (wrmask=xy)\n";
    let each = |text| numbered(text, instructions / 19);
    format!(
        "decl_var system INTERP_MODE_NONE none uvec3 id (SYSTEM_VALUE_GLOBAL_INVOCATION_ID)
        decl_var ssbo INTERP_MODE_NONE none vec2[] data (0, 0, 0)
        decl_var uniform INTERP_MODE_NONE none uint limit (0, 0, 0)
        impl main {{\n{}32 %0 = load_const (0x4)\n{}{}}}",
        each("decl_var INTERP_MODE_NONE none vec2 v#\n"),
        each(STATEMENT),
        each(END)
    )
}

/// As many buffers as accesses, each at a dynamic index.
pub fn many_buffers(instructions: usize) -> String {
    const DECLARATION: &str = "decl_var ssbo INTERP_MODE_NONE none Block buffer# (~0, 0, #)\n";
    const ACCESS: &str = "\
        32 %#1 = deref_var &buffer# (ssbo Block)
        32 %#2 = deref_struct &%#1->items (ssbo uint[64])
        32 %#3 = deref_array &(*%#2)[%0] (ssbo uint)
        @store_deref (%#3, %0) (wrmask=x, access=none)
    ";
    let buffers = instructions / 4;
    format!(
        "decl_struct Block {{ uint[64] items; }}
        {}impl main {{\n32 %0 = @load_local_invocation_index\n{}}}",
        numbered(DECLARATION, buffers),
        numbered(ACCESS, buffers)
    )
}

/// Each `if`'s condition is a phi of constants, which is known only once the `if` before it has gone.
pub fn constant_ifs(instructions: usize) -> String {
    let mut code = String::new();
    for condition in 2..2 + instructions / 2 {
        let next = condition + 1;
        code += &format!(
            "if %{condition} {{
                @store_shared (%0, %0) (base=0, wrmask=x)
            }}
            1 %{next} = phi %2, %1\n"
        );
    }
    format!(
        "impl main {{
            32 %0 = @load_local_invocation_index
            1 %1 = load_const (false)
            1 %2 = load_const (true)
            {code}}}"
    )
}

/// Short loops one after the other, with work for each textbook pass.
pub fn loops(instructions: usize) -> String {
    const LOOP: &str = "\
        block b#1:
        32 %#01 = imul %2, %2
        loop {
            block b#2:
            32 %#02 = phi b#1: %0, b#8: %#11
            1 %#03 = ult %1, %#02
            if %#03 {
                block b#3:
                break
            }
            block b#5:
            32 %#04 = udiv %2, %3
            1 %#05 = ult %#04, %#02
            if %#05 {
                block b#6:
                64 %#06 = u2u64 %#02
                64 %#07 = iadd %#06, %#06
                32 %#08 = u2u32 %#07
            } else {
                block b#7:
            }
            block b#8:
            32 %#09 = phi b#6: %#08, b#7: %#04
            @store_shared (%#09, %0) (base=0, wrmask=x)
            32 %#11 = iadd %#02, %1
        }
        1 %#12 = ult %2, %3
        if %#12 {
            @store_shared (%#01, %0) (base=0, wrmask=x)
        }
    ";
    format!(
        "impl main {{
            32 %0 = load_const (0x0)
            32 %1 = load_const (0x1)
            32 %2 = @load_local_invocation_index
            32 %3 = load_const (0x7)
            1 %4 = load_const (true)
            if %4 {{\n}}
            {}}}",
        numbered(LOOP, instructions / 14)
    )
}

/// Copies of a text, with the number of each in the place of `#`.
fn numbered(text: &str, copies: usize) -> String {
    (1..=copies).map(|n| text.replace('#', &n.to_string())).collect()
}
