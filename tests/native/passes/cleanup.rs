//! The clean-up passes, alone and together.

use crate::support::*;
use nirlab::passes::Step;

/// `%0` is unknown, `%1` an unknown condition, and `%2` is true.
const START: &str =
    "32 %0 = @load_local_invocation_index\n1 %1 = @load_front_face\n1 %2 = load_const (true)";

fn run(pipeline: &str, code: &str) -> Lowered {
    lower(pipeline, &shader("", &format!("{START}\n{code}")))
}

fn ops_after(pipeline: &str, code: &str) -> String {
    ops(&run(pipeline, code).shader)[3..].join(" ")
}

#[test]
fn no_more_instructions_remain_than_mesa_leaves() {
    for (name, before) in files("tests/data/cleanup", ".before.nir") {
        let mesa = read(&std::fs::read_to_string(name.replace(".before.", ".after.")).unwrap());
        let ours = lower("lower_vars_to_ssa, cleanup", &before).shader;
        assert!(ours.instruction_count() <= mesa.instruction_count(), "{name}");
    }
}

#[test]
fn a_printf_of_floats_has_no_double_left() {
    let pipeline = "lower_printf(treat_doubles_as_floats=true), lower_vars_to_ssa, cleanup";
    let has_double =
        |text: &str| ["f2f64", "double", "dvec", "f2f32"].iter().any(|word| text.contains(word));
    let dumps = files("tests/data/dumps", ".nir").into_iter().filter(|(name, _)| {
        ["printf-double", "printf-vector"].iter().any(|kind| name.contains(kind))
            && !name.contains("late")
    });
    let with_doubles: Vec<_> = dumps.filter(|(_, dump)| has_double(dump)).collect();
    assert!(with_doubles.len() >= 4);
    for (name, dump) in with_doubles {
        assert!(!has_double(&lower(pipeline, &dump).text), "{name}");
        assert!(has_double(&lower(&pipeline.replace("true", "false"), &dump).text), "{name}");
    }
}

#[test]
fn cleanup_leaves_nothing_for_a_second_one() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let once = nirlab::text::print(&lower("lower_vars_to_ssa, cleanup", &dump).shader).text;
        assert_eq!(lower("cleanup", &once).remarks, "", "{name}");
    }
}

#[test]
fn cleanup_records_its_rounds() {
    let mut shader = read(include_str!("../../../www/examples/14-cleanup.nir"));
    let journal = Step::named("cleanup").unwrap().run(&mut shader);
    assert_eq!(
        ops(&shader),
        ["load_const", "load_const", "load_ssbo", "iadd", "imul", "store_ssbo"]
    );
    let parts: Vec<_> = journal.parts.iter().map(|part| (part.round, part.pass)).collect();
    assert_eq!(parts[..2], [(1, "opt_constant_folding"), (1, "opt_dead_cf")]);
    assert!(parts.contains(&(2, "opt_algebraic")));
    assert_eq!(journal.parts.last().unwrap().stamps.end, journal.stamps.len());
}

#[test]
fn copies_are_seen_through_as_far_as_each_user_can() {
    let code = "32x4 %3 = @load_frag_coord\n32x3 %4 = vec3 %3.w, %0, %3.y\n32x2 %5 = fneg %4.zx\n\
        32x2 %6 = fneg %4.xy\n32x2 %7 = mov %4.yz\n32x4 %8 = vec4 %3.x, %3.y, %3.z, %3.w\n32 %9 = mov %3.x\n@sink (%8, %9)";
    assert_has(
        &run("opt_copy_prop", code).text,
        &["%5 = fneg %3.yw", "%6 = fneg %4.xy", "%7 = vec2 %0, %3.y\n32 %9", "@sink (%3, %9)"],
    );
}

#[test]
fn only_what_dominates_and_cannot_change_is_reused() {
    let twice = |code: &str| {
        let code = format!("32 %3 = {code}\n32 %4 = {code}");
        ops_after("opt_cse", &code).contains(' ')
    };
    assert!(!twice("@load_ubo (%0, %0) (access=none)"));
    assert!(!twice("@load_ssbo (%0, %0) (access=readonly|reorderable)"));
    assert!(twice("@load_ssbo (%0, %0) (access=coherent)"));
    assert!(
        twice("@load_ubo (%0, %0) (access=volatile)") && twice("@load_ubo (%0, %0) (access=4)")
    );
    assert!(twice("@ballot (%1)") && twice("new_op %0") && twice("@load_reg (%0) (base=0)"));

    let arms = "if %1 {\n32 %3 = ineg %0\n} else {\n32 %4 = ineg %0\n}\n32 %5 = ineg %0\nif %1 {\n32 %6 = ineg %0\n}";
    assert_eq!(ops_after("opt_cse", arms), "ineg ineg ineg");
    let swapped = "32 %3 = ineg %0\n32 %4 = iadd %0, %3\n32 %5 = iadd %3, %0\n32 %6 = isub %0, %3\n32 %7 = isub %3, %0";
    assert_eq!(ops_after("opt_cse", swapped), "ineg iadd isub isub");
}

#[test]
fn constants_fold_in_their_own_size() {
    let code = "8x2 %3 = load_const (0xff, 0x02)\n8x2 %4 = iadd %3, %3.yy\n1 %5 = ilt %3.x, %3.y\n8 %6 = new_op %3.x";
    assert_has(
        &run("opt_constant_folding", code).text,
        &["%4 = load_const (0x01, 0x04)", "%5 = load_const (true)", "%6 = new_op"],
    );
}

#[test]
fn phis_of_nested_loops_that_change_nothing_go_at_once() {
    let code = "loop {\n32 %3 = phi b0: %0, b9: %4\nloop {\n32 %4 = phi b1: %3, b5: %4\nif %1 {\nbreak\n}\n}\n\
        if %1 {\nbreak\n}\n}\n@sink (%3)";
    assert_has(&run("opt_remove_phis", code).text, &["@sink (%0)"]);
}

#[test]
fn an_undefined_operand_gives_way_only_to_a_value_that_is_there() {
    let code = "32 %3 = undefined\nif %1 {\n32 %4 = ineg %0\n}\n32 %5 = phi b1: %0, b2: %3\n32 %6 = phi b1: %4, b2: %3\n@sink (%5, %6)";
    assert_has(&run("opt_remove_phis", code).text, &["@sink (%0, %6)"]);
}

#[test]
fn a_jump_in_the_arm_that_stays_takes_the_code_after_it_along() {
    let code = "loop {\n32 %3 = phi b0: %0, b7: %4\nif %1 {\n@barrier\nbreak\n}\nif %2 {\nbreak\n}\n32 %4 = @never\n}\n\
        32 %5 = phi b2: %0, b5: %3\n@sink (%5)";
    let text = run("opt_dead_cf", code).text;
    assert_has(&text, &["%3 = phi b0: %0\n", "%5 = phi b2: %0, b4: %3"]);
    assert!(!text.contains("@never") && !text.contains("if %2"));
}

#[test]
fn a_loop_goes_unless_something_can_tell() {
    let stays = |inside: &str, after: &str| {
        run("opt_dead_cf", &format!("loop {{\n32 %3 = ineg %0\n{inside}\n}}\n{after}"))
            .text
            .contains("loop")
    };
    assert!(!stays("if %1 {\nbreak\n}", ""));
    assert!(!stays("@barrier\nbreak", "@sink (%3)"));
    assert!(stays("if %1 {\nbreak\n}", "@sink (%3)"));
    assert!(stays("32 %4 = @load_ssbo (%0, %0) (access=coherent)\nif %1 {\nbreak\n}", ""));
    assert!(stays("if %1 {\nreturn\n}\nif %1 {\nbreak\n}", ""));
    assert!(stays("@barrier\nif %1 {\ncontinue\n}\nbreak", ""));
    assert!(stays("", ""));
}

#[test]
fn a_variable_stays_if_it_is_read_escapes_or_faces_outward() {
    let declarations =
        "decl_var shader_out INTERP_MODE_NONE none uint out (VARYING_SLOT_VAR0.x, 0, 0)";
    let locals = ["unread", "read", "passed"]
        .map(|name| format!("decl_var INTERP_MODE_NONE none uint {name}\n"));
    let code = "32 %1 = deref_var &unread (function_temp uint)\n32 %2 = deref_var &read (function_temp uint)\n\
        32 %3 = deref_var &passed (function_temp uint)\n@copy_deref (%1, %2)\ncall other %3";
    let text =
        lower("remove_dead_variables", &shader(declarations, &(locals.concat() + code))).text;
    assert_has(&text, &["uint out", "uint read", "uint passed"]);
    assert!(!text.contains("unread") && !text.contains("copy_deref"));
}

#[test]
fn a_fragment_keeps_its_control_flow_and_what_it_ends_in() {
    let fragment = "32 %1 = ineg %0\n32 %2 = ineg %0\n32 %3 = mov %2\n1 %4 = load_const (true)\n\
        if %4 {\n32 %5 = ineg %0\n@sink (%1, %5)\n}";
    let lowered = lower("cleanup", fragment);
    assert_has(&lowered.text, &["%1 = ineg %0\n32 %3 = mov %1", "if %4", "%5 = ineg"]);
    assert_eq!(
        lowered.warnings.matches("this if stays: part of the function is missing").count(),
        1
    );
}
