//! One case of each kind that fuzzing has found.

use crate::support::*;
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text::Severity;
use std::rc::Rc;

fn verdict(pipeline: &str, input: &str) -> Verdict {
    let check = Check { max_runs: 200, ..Check::default() };
    Checker::of_passes(Rc::new(read(input)), &pipeline.parse().unwrap(), check).finish()
}

fn verdict_on(inputs: &str, pipeline: &str, code: &str) -> Verdict {
    let check = Check { inputs: Some(inputs.parse().unwrap()), ..Check::default() };
    let input = Rc::new(read(&shader("", code)));
    Checker::of_passes(input, &pipeline.parse().unwrap(), check).finish()
}

#[track_caller]
fn assert_kept(pipeline: &str, input: &str) {
    let verdict = verdict(pipeline, input);
    assert!(matches!(verdict, Verdict::NoDifference { .. }), "{verdict}");
}

const ZERO: &str = "32 %0 = load_const (0)";

#[test]
fn a_deref_that_disagrees_with_its_variable_or_parent_gets_a_warning() {
    let declaration = "decl_var uniform INTERP_MODE_NONE none vec2[3] u (0, 0, 0)";
    let warnings = |variable: &str, element: &str| {
        let code =
            format!("32 %0 = deref_var &u ({variable})\n32 %1 = deref_array &(*%0)[1] ({element})");
        messages(&shader(declaration, &code), Severity::Warning).concat()
    };
    assert_eq!(warnings("uniform vec2[3]", "uniform vec2"), "");
    assert_has(
        &warnings("ssbo vec2[3]", "ssbo vec2"),
        &["4:1", "variable makes it `uniform vec2[3]`"],
    );
    assert_has(&warnings("uniform vec4[3]", "uniform vec4"), &["4:1", "`uniform vec2[3]`"]);
    assert_has(
        &warnings("uniform vec2[3]", "ubo vec2"),
        &["5:1", "parent makes it `uniform vec2`"],
    );
    assert_has(&warnings("uniform vec2[3]", "uniform float"), &["5:1", "`uniform vec2`"]);
}

#[test]
fn a_store_through_a_misspelt_mode_is_not_lost() {
    let code = format!(
        "decl_var INTERP_MODE_NONE none uint v\n{ZERO}
        32 %1 = deref_var &v (functon_temp uint)\n@store_deref (%1, %0)
        32 %2 = deref_var &v (function_temp uint)\n32 %3 = @load_deref (%2)
        @store_ssbo (%3, %0, %0)"
    );
    assert_kept("lower_vars_to_ssa", &shader("", &code));
}

#[test]
fn a_16_bit_offset_is_tested_against_the_whole_size() {
    let code = format!("{ZERO}\n16 %1 = @load_ubo (%0, %0)\n@store_ssbo (%0, %0, %1)");
    let pipeline = "lower_robust_buffer_access(robust_uniform_access=false, no_wrap)";
    // Cut to 16 bits, this size would be 0.
    let inputs =
        r#"{"ubo": {"0": {"u16": [8, 0]}}, "ssbo": {"0": {"size": 65536, "u32": [1, 2, 3]}}}"#;
    assert!(matches!(verdict_on(inputs, pipeline, &code), Verdict::NoDifference { runs: 1, .. }));
    assert_kept(pipeline, &shader("", &code));
}

#[test]
fn a_guard_is_not_blamed_for_an_undefined_coordinate() {
    let code = format!(
        "{ZERO}\n32x4 %1 = undefined\n32x4 %2 = @image_load (%0, %1, %0, %0) (image_dim=2D, image_array=false)
        @store_ssbo (%0, %0, %0)"
    );
    let verdict = verdict("lower_robust_image_access", &shader("", &code));
    assert_has(&verdict.to_string(), &["cannot tell", "undefined address"]);
}

#[test]
fn clean_up_is_not_blamed_for_an_argument_that_is_never_stored() {
    let code = format!(
        "decl_var INTERP_MODE_NONE none printf args\n{ZERO}
        64 %1 = deref_var &args (function_temp printf)
        64 %2 = deref_struct &%1->arg_1 (function_temp double)\n32 %3 = @printf (%0, %1)"
    );
    let verdict = verdict("opt_dce", &shader("", &code));
    assert_has(&verdict.to_string(), &["cannot tell", "argument that has no value"]);
}

#[test]
fn an_atomic_does_not_rely_on_which_nan_was_computed() {
    let code = format!(
        "{ZERO}\n32x2 %1 = load_const (0, 0)
        32 %2 = @ssbo_atomic (%0, %0, %0) (atomic_op=ixor)\n32x2 %3 = vec2 %0, %2
        32 %4 = fdot2 %1, %3\n32 %5 = @ssbo_atomic (%0, %0, %4) (atomic_op=ixor)"
    );
    let verdict =
        verdict_on(r#"{"ssbo": {"0": {"u32": [4294967292]}}}"#, "lower_alu_to_scalar", &code);
    assert_has(&verdict.to_string(), &["cannot tell", "result is undefined"]);
}

#[test]
fn a_store_whose_mask_misses_its_value_writes_nothing_when_lowered() {
    let code = format!(
        "{ZERO}\n32 %1 = load_const (1)\n32 %2 = deref_var &v (ssbo uint)
        @store_deref (%2, %1) (wrmask=y)\n@store_ssbo (%1, %1, %0)"
    );
    let declaration = "decl_var ssbo INTERP_MODE_NONE none uint v (0, 0, 0)";
    assert_kept("lower_explicit_io", &shader(declaration, &code));
}

#[test]
fn a_cast_tells_the_kind_of_buffer_if_the_descriptor_does_not() {
    let code = format!(
        "{ZERO}\n32x2 %1 = @vulkan_resource_index (%0) (desc_set=0, binding=1)
        32x2 %2 = @load_vulkan_descriptor (%1)\n32x2 %3 = deref_cast (uint *)%2 (ubo uint)
        32 %4 = @load_deref (%3)\n@store_ssbo (%4, %0, %0)"
    );
    assert_kept("lower_explicit_io", &shader("", &code));
}

#[test]
fn what_is_read_can_be_read_again_from_its_print() {
    let printed =
        reprint("vec1 64 ssa_1 = deref_cast (uint *)ssa_0 (global uint) /* ptr_stride=4) */");
    assert_has(&printed, &["(ptr_stride=4)\n"]);
    assert_eq!(reprint(&printed), printed);
    let errors = messages("32x3 %0 = @load_local_invocation_id () (3)", Severity::Error);
    assert_has(&errors.concat(), &["1:40", "expected indices"]);
    for indices in ["(base=(1 /* ) */)", "(0) /* base=1) */"] {
        let line = format!("vec1 32 ssa_1 = intrinsic load_input (ssa_0) {indices}");
        assert_has(&messages(&line, Severity::Error).concat(), &["without a partner"]);
    }
}

#[test]
fn a_stray_brace_is_printed_where_the_code_needs_it() {
    let value = "32    %1 = undefined\n";
    for (before, after) in [("break\n", value), (value, "32    %2 = phi b1: %1, b2: %5\n")] {
        let printed = reprint(&format!("{before}}}\n}}\n{after}"));
        assert_eq!(printed, format!("{before}}}\n{after}"));
        assert_eq!(reprint(&printed), printed);
    }
    assert_eq!(reprint(&format!("{value}}}\nbreak")), format!("{value}break\n"));
}
