use crate::support::*;

#[test]
fn effects_and_unknown_ops_stay() {
    let code = "32 %0 = undefined\n32 %1 = @load_ssbo (%0, %0) (access=none)\n32 %2 = @load_ssbo (%0, %0) (access=volatile)\n\
        32 %3 = @ssbo_atomic (%0, %0, %0)\n32 %4 = fneg %0\n32 %5 = new_op %4\n32 %6 = @new_intrinsic\n32x4 %7 = (float32)tex %0 (coord)";
    assert_eq!(
        ops(&lower("opt_dce", &shader("", code)).shader),
        ["undefined", "load_ssbo", "ssbo_atomic", "fneg", "new_op", "new_intrinsic"]
    );
}

#[test]
fn a_dead_cycle_goes() {
    let text = lower("opt_dce", include_str!("../../../www/examples/7-dce.nir")).text;
    assert!(text.contains("%3 = phi") && !text.contains("%4") && !text.contains("%6"));
}

#[test]
fn a_fragment_keeps_what_it_ends_in() {
    let fragment =
        "32 %0 = deref_var &a (shader_in float)\n32 %1 = @load_deref (%0)\n32 %2 = frexp_exp %1";
    let shader = lower("lower_io, lower_frexp, opt_dce", fragment).shader;
    assert_eq!(ops(&shader)[..3], ["load_const", "load_input", "fabs"]);
    assert_eq!(ops(&shader).last(), Some(&"iadd"));
}
