//! What Mesa prints only for some stages, drivers and debug flags.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::text;

const DUMP: &str = r#"shader: MESA_SHADER_TASK
Unhandled stage 6
decl_printf 1 "a &lt; (b\t<br>\n"
decl_function main () (entrypoint)

impl main {
    decl_var  INTERP_MODE_NONE none uint[8]#4 table
    decl_var  INTERP_MODE_NONE none coopmat<float, SCOPE_SUBGROUP, 8, 8, A> m = { coopmat<float, SCOPE_SUBGROUP, 8, 8, A>(0.000000) }
    block b0:  // preds:
    // 0xc30 src/a.comp:3:9
    32    %0 = deref_var &table (function_temp uint[8]#4)
    32x2  %1.x = load_const (0x00000001, 0x00000002)
    32x2  %2.total = iadd %1.x (0x1, 0x2), %1.x (0x1, 0x2).xx
    // 0xc48
    32    %3 = fneg %2.total.y // exact (pass_flags: 0x1f)
    32x4  %4 = (float32)tex (pre-dispatchable) %2.total (coord), 0 (texture), 0 (sampler), 2D
               cmat_call_per_element twice(u1; %0, row %3
               cmat_call_tensor_load  %0, %3
               call shade (indirect %3) colour %4, %3
               // succs: b1
    block b1:
}

"#;

#[test]
fn all_of_it_prints_back() {
    assert_eq!(text::read(DUMP).diagnostics, []);
    assert_eq!(reprint(DUMP), DUMP);
}

#[test]
fn debug_information_outlives_passes() {
    let lowered = lower("opt_copy_prop, opt_dce", DUMP).text;
    assert_has(&lowered, &["// 0xc48\n32 %3 = fneg %2.total.y // exact"]);
}

#[test]
fn a_fragment_keeps_the_names_of_its_inputs() {
    assert_has(&reprint("32 %3 = fneg %2.total.y"), &["fneg %2.total.y"]);
}

#[test]
fn a_matrix_call_is_not_run_as_a_plain_one() {
    let functions = "impl twice {\n}\nimpl main {\n32 %0 = undefined\ncmat_call_reduce twice %0\n}";
    let output = nirlab(&["run", "-"], functions);
    assert_eq!(output.status, 3);
    assert_has(&output.err, &["cmat_call_reduce"]);
}
