//! The syntax from before Mesa 23.2 is converted on reading.

use crate::support::meaning::meanings;
use crate::support::*;
use nirlab::text::Severity;

#[track_caller]
fn check(old: &str, expected: &[&str]) {
    assert_has(&squeeze(&reprint(old)), expected);
}

#[test]
fn modifiers_become_instructions() {
    check(
        "vec2 32 ssa_0 = undefined\nvec1 32 ssa_1 = fadd.sat -abs(ssa_0.y), ssa_0.x\nvec1 32 ssa_2 = imov -ssa_1",
        &[
            "32 %3 = fabs %0.y",
            "32 %4 = fneg %3",
            "32 %5 = fadd %4, %0.x",
            "32 %1 = fsat %5",
            "%6 = ineg %1",
            "%2 = mov %6",
        ],
    );
}

#[test]
fn registers_become_intrinsics() {
    check(
        "impl main {\ndecl_reg vec4 32 r0\ndecl_reg vec1 32 r1[8]\nblock block_0:\nvec2 32 ssa_0 = undefined\n\
         r0.yw = fneg ssa_0.yx\nr0.z = fdot2 ssa_0, ssa_0\nvec1 32 ssa_1 = imov r0.w\nr1[2 + ssa_1] = imov ssa_1\n}",
        &[
            "%2 = @decl_reg (num_components=4, num_array_elems=0, bit_size=32",
            "%3 = @decl_reg (num_components=1, num_array_elems=8",
            "32x4 %4 = fneg %0.yyyx\n@store_reg (%4, %2) (base=0, wrmask=yw",
            "32 %5 = fdot2 %0, %0\n32x4 %6 = mov %5.xxxx\n@store_reg (%6, %2) (base=0, wrmask=z",
            "32x4 %7 = @load_reg (%2)",
            "32 %1 = mov %7.w",
            "@store_reg_indirect (%8, %3, %1) (base=2, wrmask=x",
        ],
    );
}

#[test]
fn renamed_ops_and_indices_get_todays_names() {
    check(
        "vec1 32 ssa_0 = load_const (0x3f800000 /* 1.000000 */)
         vec1 64 ssa_1 = load_const (0x               2 /* 0.000000 */)
         vec1 32 ssa_2 = fne ssa_0, ssa_0
         vec1 32 ssa_3 = b2f ssa_2
         vec1 32 ssa_4 = intrinsic get_buffer_size (ssa_0) ()
         vec1 32 ssa_5 = intrinsic ssbo_atomic_comp_swap (ssa_0, ssa_0, ssa_3, ssa_4) (3) /* access=3 */
         vec4 32 ssa_6 = intrinsic load_input (ssa_4) (4, 0, 160) /* base=4 */ /* component=0 */ /* type=float32 */\t/* uv */
         vec4 32 ssa_7 = intrinsic image_load (ssa_4, ssa_6, ssa_4) (image_dim=2D /*1*/, access=0)",
        &[
            "load_const (0x0000000000000002",
            "32 %2 = fneu",
            "%3 = b2f32 %2",
            "@get_ssbo_size",
            "@ssbo_atomic_swap",
            "(access=coherent|restrict, atomic_op=cmpxchg)",
            "@load_input (%4) (base=4, component=0, dest_type=float32) // uv",
            "@image_load (%4, %6, %4, %8 (0x0)) (image_dim=2D, access=none)",
        ],
    );
}

#[test]
fn a_dump_from_before_derefs_says_so() {
    let errors = messages("vec4 32 ssa_0 = intrinsic load_var () (color) ()", Severity::Error);
    assert_has(&errors.concat(), &["1:27 `load_var`", "before derefs were instructions"]);
}

#[test]
fn both_syntaxes_are_lowered_alike() {
    for name in ["io-basic-ssa", "io-matrix-ssa", "io-struct-array-ssa", "frexp-f64-ssa"] {
        let [old, new] = ["22.3", "23.3"].map(|release| {
            lower(ALL_PASSES, &data(&format!("dumps/mesa-{release}/own-{name}.nir")))
        });
        let (old, new) = meanings(&old.shader, &new.shader, &[]);
        assert_eq!(old, new, "{name}");
    }
}

#[test]
fn indices_without_their_names_still_count() {
    let store = "intrinsic store_ssbo (ssa_1, ssa_0, ssa_0) (2, 1, 4, 0)";
    check(store, &["(wrmask=2, access=coherent, align_mul=4, align_offset=0)"]);
    assert_has(&messages(store, Severity::Warning).concat(), &["taken as `wrmask=2"]);

    // The order of these has changed, so the op cannot be trusted to passes.
    let load = "vec1 32 ssa_1 = intrinsic load_uniform (ssa_0) (4, 16, 160)";
    for text in [load.into(), reprint(load)] {
        assert_has(&reprint(&text), &["(unnamed=4 16 160)"]);
        assert_has(&messages(&text, Severity::Warning).concat(), &["have no names"]);
    }
}

#[test]
fn a_replicated_dot_product_gets_todays_name() {
    check("vec4 32 ssa_2 = fdot_replicated3 ssa_0, ssa_1", &["fdot3_replicated"]);
}

#[test]
fn a_torn_operand_is_not_taken_as_a_name() {
    let errors = messages("vec1 32 ssa_2 = fmul ss, ssa_1", nirlab::text::Severity::Error);
    assert_has(&errors.concat(), &["expected an operand"]);
}
