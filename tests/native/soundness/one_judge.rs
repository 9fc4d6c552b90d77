//! The verdict, the Run tab, blame, the report and the reducer all take the same finding.

use super::{side, storing};
use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;
use nirlab::playground::running::{Agreement, RunRequest, Workbench};
use nirlab::playground::{Sides, Work};
use nirlab::run::Check;
use serde_json::Value;

fn pair(text: &str) -> String {
    format!("// dump: before\n{}\n// dump: after\n{}", side(text, 0), side(text, 1))
}

/// Only one input shows this fault, and a loop hides it from the solver.
const NEEDLE: &str = "32 %11 = load_const (0x9e3779b1)\n32 %12 = load_const (20)\n32 %13 = mov %10.x\nloop {
    32 %14 = phi %0, %19\n32 %15 = phi %13, %18\n1 %16 = uge %14, %12\nif %16 {\nbreak\n}
    32 %17 = imul %15, %11\n32 %18 = uror %17, %4\n32 %19 = iadd %14, %1\n}
    32 %20 = load_const (HASH)\n1 %21 = ieq %15, %20\n32 %22 = @load_ubo (%1, %0)\n32 %23 = iadd %22, %4\n32 %99 = bcsel %21, «%1¦%2», %23";

#[test]
fn a_fault_on_the_users_own_inputs_is_reported_and_reduced() {
    let hash =
        (0..20).fold(123_456_789_u32, |hash, _| hash.wrapping_mul(0x9e37_79b1).rotate_right(4));
    let text = pair(&storing(&NEEDLE.replace("HASH", &hash.to_string())));
    let inputs = r#"{"ubo": {"0": {"u32": [123456789, 0, 0, 0]}}}"#;
    assert_eq!(nirlab(&["check", "-"], &text).status, 0);

    let (view, mut workbench) = (Sides::TWO_DUMPS.view(), Workbench::new(|| 0.0));
    workbench.load(text.clone());
    let answer = workbench.run(&RunRequest { view, inputs: inputs.into(), ..Default::default() });
    assert_eq!(answer.unwrap().agreement, Agreement::Differs);
    let check = || Check { first_inputs: Some(inputs.parse().unwrap()), ..Check::default() };
    workbench.start_check(&[], view, check()).unwrap();
    workbench.advance_check(1.0).unwrap();
    let work = Work { input: text, view, run_inputs: inputs.into(), ..Work::default() };
    assert_has(
        &workbench.report(&work, true, "https://example.org/").unwrap().markdown,
        &["differs: SSBO 0"],
    );
    let start = workbench.start_reducing(&[], view, None, check()).unwrap();
    assert!(workbench.advance_reducing(1.0).unwrap().instructions < start);

    let link = work.link("https://example.org/").unwrap();
    assert_eq!(nirlab(&["check", &link], "").status, 1);
    assert_has(&nirlab(&["reduce", &link], "").err, &["reduced from"]);
}

#[test]
fn a_step_has_one_verdict_in_the_timeline_and_in_its_report_and_link() {
    let log = "logs/print-26.2-switch-tiles.log";
    let steps: Vec<Value> =
        serde_json::from_str(&nirlab(&["blame", log, "--json", "--runs", "60"], "").out).unwrap();
    let doubtful: Vec<_> = steps.iter().filter(|step| step["verdict"] == "cannot tell").collect();
    assert_eq!(doubtful.len(), 2);
    for step in doubtful {
        let about =
            |command| nirlab(&[command, log, "--shader", &step["shader"].to_string()], "").out;
        assert_has(&about("report"), &["cannot tell", "linker"]);
        assert_has(&nirlab(&["check", about("link").trim()], "").out, &["cannot tell", "linker"]);
    }
}

#[test]
fn the_run_tab_marks_each_result_as_the_judge_does() {
    let code = "«32 %11 = fdiv %10.x, %10.y¦32 %12 = frcp %10.y\n32 %11 = fmul %10.x, %12»\n@store_ssbo (%11, %1, %0)
        32 %13 = «mov¦frobnicate» %10.z\n@store_ssbo (%13, %2, %0)\n@store_ssbo (%1, %4, %0)\n32 %99 = «iadd¦isub» %10.w, %1";
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(pair(&storing(code)));
    let inputs = r#"{"ubo": {"0": {"f32": [5, 3, 1, 1]}}}"#.into();
    let answer = workbench
        .run(&RunRequest { view: Sides::TWO_DUMPS.view(), inputs, ..Default::default() })
        .unwrap();
    let marks: Vec<_> = answer.memory.iter().map(|view| view.agreement).collect();
    assert_eq!(
        marks,
        [Agreement::Differs, Agreement::Rounding, Agreement::CannotTell, Agreement::Same]
    );
    assert_eq!(answer.agreement, Agreement::Differs);
}

#[test]
fn an_input_whose_name_matches_nothing_is_an_error() {
    let code = "32 %11 = deref_var &gain (uniform float)\n32 %99 = @load_deref (%11)";
    let shader = storing(code).replace(
        "impl main",
        "decl_var uniform INTERP_MODE_NONE none float gain (0, 0, 0)\nimpl main",
    );
    for (inputs, complaint) in [
        (r#"{"uniforms": {"gian": {"f32": [1]}}}"#, Some("no uniform `gian`; it has `gain`")),
        (r#"{"ssbo": {"7": {"u32": [1]}}}"#, Some("no SSBO 7; it has `0`")),
        (r#"{"system": {"frag_cord": {"f32": [1]}}}"#, Some("no system value `frag_cord`")),
        (r#"{"uniforms": {"gain": {"f32": [1]}}, "ubo": {"0": {"u32": [1]}}}"#, None),
    ] {
        for (command, text) in
            [("run", shader.clone()), ("check", pair(&shader)), ("blame", pair(&shader))]
        {
            let output = nirlab(&[command, "-", "--inputs", &saved(inputs)], text);
            assert_eq!(
                output.status,
                if complaint.is_some() { 2 } else { 0 },
                "{command} {inputs}: {}",
                output.err
            );
            assert_has(&output.err, complaint.as_slice());
        }
    }
}

#[test]
fn default_inputs_are_the_same_whichever_passes_are_on() {
    for (shader, passes) in [
        (storing("32 %99 = frexp_exp %10.x"), "lower_frexp"),
        (
            storing("32 %11 = ishl %10.y, %2\n32 %99 = @load_ssbo (%1, %11)"),
            "lower_robust_buffer_access",
        ),
        (storing("32 %11 = fneg %10.x\n32 %99 = iadd %10.x, %1"), "opt_dce"),
    ] {
        let run = |passes| nirlab(&["run", "-", "--json", "-p", passes], &shader).out;
        assert_eq!(run(passes), run(""), "{passes}");
    }
}

/// A loop of two rounds and its unrolled form, with `op` in the second round.
fn unrolled(op: &str) -> String {
    let start = "32 %11 = imul %10.x, %10.y\n32 %12 = ixor %10.z, %10.w";
    let rolled = "loop {\n32 %13 = phi %0, %18\n32 %14 = phi %11, %17\n1 %15 = uge %13, %2\nif %15 {\nbreak\n}
        32 %16 = imul %14, %12\n32 %17 = iadd %16, %13\n32 %19 = ishl %13, %2\n@store_ssbo (%17, %1, %19)\n32 %18 = iadd %13, %1\n}\n32 %99 = ior %14, %12";
    let flat = format!(
        "32 %16 = imul %11, %12\n32 %17 = iadd %16, %0\n@store_ssbo (%17, %1, %0)\n32 %20 = imul %17, %12\n32 %21 = {op} %20, %1
        @store_ssbo (%21, %1, %4)\n32 %99 = ior %21, %12"
    );
    pair(&storing(&format!("{start}\n«{rolled}¦{flat}»")))
}

#[test]
fn a_reduced_pair_agrees_once_its_fault_is_mended() {
    let forwarded = "@store_ssbo (%5, %1, %0)\n32 %11 = «@load_ssbo (%1, %0)¦mov %10.x»\n32 %12 = imul %11, %10.y\n32 %99 = «iadd¦isub» %12, %1";
    let fused = "32 %11 = ishl %10.x, %2\n«32 %12 = iadd %11, %11¦32 %13 = load_const (3)\n32 %12 = ishl %10.x, %13»
        @store_ssbo (%11, %1, %0)\n32 %14 = imul %12, %10.y\n32 %99 = «iadd¦isub» %14, %1";
    for text in [unrolled("isub"), pair(&storing(forwarded)), pair(&storing(fused))] {
        assert_eq!(nirlab(&["check", "-"], text.replace("isub", "iadd")).status, 0, "{text}");
        let reduced = nirlab(&["reduce", "-"], &text).out;
        assert_eq!(nirlab(&["check", "-"], &reduced).status, 1, "{reduced}");
        assert_eq!(nirlab(&["check", "-"], reduced.replace("isub", "iadd")).status, 0, "{reduced}");
    }
}

#[test]
fn two_dumps_are_reduced_under_the_promise_of_a_pass() {
    let before = saved(&storing("32 %11 = imul %10.x, %10.y\n32 %99 = @load_ssbo (%1, %11)"));
    let pass = "lower_robust_buffer_access";
    // The second dump has no guard at all, which only the promise can hold against it.
    assert_eq!(nirlab(&["reduce", &before, &before], "").status, 2);
    let reduced = nirlab(&["reduce", &before, &before, "-p", pass], "");
    assert_eq!(reduced.status, 0, "{}", reduced.err);
    assert_has(&nirlab(&["check", "-", "-p", pass], &reduced.out).out, &["out of bounds"]);
}

#[test]
fn a_label_adds_a_promise_and_excuses_nothing() {
    let guarded = |test: &str| {
        format!("32 %11 = ishl %10.x, %2\n«32 %14 = mov %11¦32 %12 = @get_ssbo_size (%1)\n1 %13 = {test} %11, %12\n32 %14 = bcsel %13, %11, %0»
            32 %99 = @load_ssbo (%1, %14)")
    };
    let step = |label: &str, code: &str| {
        let text = storing(code).replace("@load_ubo (%0, %0)", "@load_push_constant (%0)");
        nirlab(
            &["blame", "-"],
            format!("nir_opt_dce\n{}\n{label}\n{}", side(&text, 0), side(&text, 1)),
        )
        .status
    };
    // This guard lets through an offset that is negative as a signed number.
    let leaky = guarded("ilt")
        .replace(
            "%14 = bcsel %13, %11, %0",
            "%15 = ult %11, %12\n1 %16 = ior %13, %15\n32 %14 = bcsel %16, %11, %0",
        )
        .replace("\n32 %15 = ult", "\n1 %15 = ult");
    assert_eq!(
        [step("nir_opt_algebraic", &leaky), step("nir_lower_robust_access", &leaky)],
        [0, 1]
    );
    let summed = "32 %99 = @reduce (%2) (reduction_op=iadd)\n32 %11 = «iadd¦isub» %10.x, %1\n@store_ssbo (%11, %1, %0)";
    for label in ["nir_lower_subgroups", "nir_opt_varyings"] {
        assert_eq!(step(label, summed), 1, "{label}");
    }
    let sized = "32 %99 = «@load_subgroup_size¦load_const (8)»";
    assert_eq!([step("nir_lower_subgroups", sized), step("nir_opt_algebraic", sized)], [3, 1]);
}
