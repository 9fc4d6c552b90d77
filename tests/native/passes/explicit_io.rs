//! The offsets come from the rules of std140 and std430 in the OpenGL specification.

use crate::support::*;

const BLOCK: &str = "decl_struct Item { vec3 a; float b; vec2 c; }\n\
    decl_struct Block { float first; float[3] floats; mat2 matrix; Item[2] items; bool flag; vec2[] rest; }";

/// Follows a path such as `items: Item[2], 1: Item` into binding 3, and uses it as `%p`.
fn access(mode: &str, path: &str, uses: &str) -> Lowered {
    let mut code = format!("32 %100 = @source\n32 %0 = deref_var &block ({mode} Block)\n");
    let steps: Vec<_> = path.split(", ").map(|step| step.split_once(": ").unwrap()).collect();
    for (parent, (step, ty)) in steps.iter().enumerate() {
        let step = match step.starts_with(char::is_alphabetic) {
            true => format!("deref_struct &%{parent}->{step}"),
            false => format!("deref_array &(*%{parent})[{step}]"),
        };
        code += &format!("32 %{} = {step} ({mode} {ty})\n", parent + 1);
    }
    code += &uses.replace("%p", &format!("%{}", steps.len()));
    let declarations =
        format!("{BLOCK}\ndecl_var {mode} INTERP_MODE_NONE none Block block (~0, 0, 3)");
    lower("lower_explicit_io", &shader(&declarations, &code))
}

#[test]
fn members_lie_where_the_specification_puts_them() {
    for (path, std140, std430) in [
        ("floats: float[3], 2: float", 48, 12),
        ("matrix: mat2, 1: vec2, 1: float", 84, 28),
        ("items: Item[2], 1: Item, b: float", 140, 76),
        ("rest: vec2[], 1: vec2, 0: float", 192, 112),
    ] {
        for (mode, offset) in [("ubo", std140), ("ssbo", std430)] {
            let text = access(mode, path, "32 %50 = @load_deref (%p)").text;
            assert_has(&text, &[&format!("@load_{mode} (%101 (0x3), %102 ({offset:#x}))")]);
        }
    }
}

#[test]
fn a_dynamic_index_is_an_amul_and_flags_carry_over() {
    let uses = "32x2 %50 = @source\n@store_deref (%p, %50) (wrmask=y, access=coherent)";
    assert_has(
        &access("ssbo", "items: Item[2], %100: Item, c: vec2", uses).text,
        &[
            "%102 = amul %100, %101 (0x20)",
            "iadd %102, %104 (0x30)",
            "@store_ssbo (%50, %103 (0x3), %105) (wrmask=y, access=coherent",
        ],
    );
}

#[test]
fn booleans_atomics_and_lengths() {
    let flag =
        access("ssbo", "flag: bool", "1 %50 = @load_deref (%p)\n@store_deref (%p, %50) (wrmask=x)");
    assert_has(&flag.text, &["32 %103 = @load_ssbo", "= ine %103", "= b2i32", "@store_ssbo"]);
    let swap = access(
        "ssbo",
        "first: float",
        "32 %50 = @deref_atomic_swap (%p, %100, %100) (access=none, atomic_op=fcmpxchg)",
    );
    assert_has(
        &swap.text,
        &["@ssbo_atomic_swap (%101 (0x3), %102 (0x0), %100, %100)", "atomic_op=fcmpxchg"],
    );
    let length =
        access("ssbo", "rest: vec2[]", "32 %50 = @deref_buffer_array_length (%p) (access=none)");
    assert_has(
        &length.text,
        &[
            "%103 = @get_ssbo_size (%101 (0x3))",
            "usub_sat %103, %102 (0x68)",
            "udiv %104, %105 (0x8)",
        ],
    );
}

#[test]
fn shared_variables_follow_each_other_and_the_header_gets_their_size() {
    let declarations = "decl_var shared INTERP_MODE_NONE none uint[3] a\ndecl_var shared INTERP_MODE_NONE none vec4 b";
    let code = "32 %0 = deref_var &b (shared vec4)\n32x4 %1 = @load_deref (%0)";
    assert_has(
        &lower("lower_explicit_io", &shader(declarations, code)).text,
        &["shared_size: 32", "@load_shared (%2 (0x10))"],
    );
}

#[test]
fn a_pointer_that_is_passed_on_becomes_its_address() {
    let code = "64 %0 = @source\nloop {\n64 %1 = phi b0: %0, b1: %4\n64 %2 = deref_cast (vec3 *)%1 (global vec3)\n\
        32x3 %3 = @load_deref (%2)\n@sink (%3)\n64 %4 = deref_ptr_as_array &(*%2)[2] (global vec3)\n}";
    let text = lower("lower_explicit_io, opt_dce", &shader("", code)).text;
    assert_has(&text, &["phi b0: %0, b1: %7", "@load_global (%1)", "%7 = iadd %1, %6 (0x20)"]);
    assert!(!text.contains("deref"));
}

#[test]
fn what_the_dump_does_not_show_is_said() {
    let missing = access("ssbo", "other: float", "32 %50 = @load_deref (%p)");
    assert_has(
        &missing.warnings,
        &["this load_deref stays: `decl_struct Block` has no member `other`"],
    );
    let copy = access("ssbo", "first: float", "@copy_deref (%p, %p)");
    assert_has(&copy.warnings, &["run lower_var_copies first"]);
    let fragment =
        lower("lower_explicit_io", "32 %0 = deref_var &a (ssbo uint)\n32 %1 = @load_deref (%0)");
    assert_has(&fragment.warnings, &["the dump does not say where `a` lies"]);
    assert_eq!(missing.remarks + &copy.remarks + &fragment.remarks, "");

    let guessed =
        lower("lower_explicit_io", &data("dumps/mesa-26.2/own-vk-amul-dynamic-index-early.nir"));
    assert_has(
        &guessed.warnings,
        &["add and correct this line: `decl_struct Open { Item[] many; }`"],
    );
}
