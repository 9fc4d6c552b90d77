//! What invocations do together.

use crate::running::run;
use crate::support::*;
use nirlab::playground::running::{NumberFormat, RunRequest, Workbench};
use serde_json::{Value, json};

#[test]
fn subgroup_ops_match_lavapipe() {
    for (name, text) in files("tests/data/subgroups", ".nir") {
        let stem = name.rsplitn(3, '.').last().unwrap();
        let beside = |kind: &str| -> Value {
            serde_json::from_slice(&std::fs::read(format!("{stem}.{kind}.json")).unwrap()).unwrap()
        };
        assert_eq!(
            run(&text, "", &beside("inputs")).0["ssbo"],
            beside("expected")["ssbo"],
            "{name}"
        );
    }
}

const INDEX: &str = "32 %0 = load_const (0)\n32 %1 = @load_local_invocation_index";

#[test]
fn the_subgroup_size_is_an_input() {
    let code = format!(
        "{INDEX}\n32 %2 = @reduce (%1) (reduction_op=iadd, cluster_size=0)
        32 %3 = load_const (4)\n32 %4 = imul %1, %3\n@store_ssbo (%2, %0, %4)"
    );
    let sums = |size: u32| {
        let inputs = json!({"subgroup_size": size, "ssbo": {"0": {"size": 16}}});
        run(&shader("workgroup_size: 4, 1, 1", &code), "", &inputs).0["ssbo"]["0"]["u32"].clone()
    };
    assert_eq!((sums(2), sums(4)), (json!([1, 1, 5, 5]), json!([6, 6, 6, 6])));
}

#[test]
fn a_race_is_shown() {
    let text = shader("workgroup_size: 2, 1, 1", &format!("{INDEX}\n@store_ssbo (%1, %0, %0)"));
    assert_has(&run(&text, "", &json!({})).1.err, &["a race on byte 0 of SSBO 0"]);
}

#[test]
fn the_stepper_shows_each_lane_and_which_are_active() {
    let code = format!(
        "{INDEX}\n32 %2 = load_const (2)\n1 %3 = ult %1, %2\nif %3 {{\n32 %4 = iadd %1, %2\n}}"
    );
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(shader("workgroup_size: 4, 1, 1", &code));
    let answer = workbench.run(&RunRequest { invocation: 1, ..RunRequest::default() }).unwrap();
    let lanes = workbench.lanes(false, answer.before.steps, NumberFormat::default());
    let lanes: Vec<_> = lanes.iter().map(|it| (it.value.as_deref(), it.is_followed)).collect();
    assert_eq!(lanes, [(Some("2"), false), (Some("3"), true), (None, false), (None, false)]);
}

#[test]
fn each_lane_picks_its_own_element_of_a_small_array() {
    let stores = (0..3).map(|at| {
        format!(
            "32 %1{at} = deref_array &(*%2)[{at}] (function_temp uint)
            32 %2{at} = load_const ({})\n@store_deref (%1{at}, %2{at}) (wrmask=x)\n",
            7 + at
        )
    });
    let code = format!(
        "decl_var INTERP_MODE_NONE none uint[3] table\n{INDEX}
        32 %2 = deref_var &table (function_temp uint[3])\n{}
        32 %3 = deref_array &(*%2)[%1] (function_temp uint)\n32 %4 = @load_deref (%3)
        32 %5 = load_const (4)\n32 %6 = imul %1, %5\n@store_ssbo (%4, %0, %6)",
        stores.collect::<String>()
    );
    let inputs = json!({"ssbo": {"0": {"size": 16}}});
    let (memory, output) = run(&shader("workgroup_size: 4, 1, 1", &code), "", &inputs);
    assert_eq!(memory["ssbo"]["0"]["u32"], json!([7, 8, 9, null]));
    assert_has(&output.err, &["out of bounds", "`table`"]);
}
