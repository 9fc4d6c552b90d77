//! Links and reproducer files of release 0.1.0, on the command line. What only the page shows of them
//! is in `tests/browser/released.spec.js`.

use crate::support::*;
use serde_json::{Value, json};

/// The passes that are on in the link `options`, and in `reproducer.nir`.
const PASSES: &str = "opt_dce, lower_frexp(exact), lower_io(unit=vec4)";

fn link(name: &str) -> String {
    data("links.json").parse::<Value>().unwrap()[name].as_str().unwrap().into()
}

/// A link, and a new one that is made from it.
fn old_and_new(name: &str) -> [String; 2] {
    [link(name), nirlab(0, &["link", &link(name)]).out.trim().into()]
}

#[test]
fn links_bring_their_input_and_passes() {
    for (name, file, shader, passes) in [
        ("options", "frexp.nir", "1", PASSES),
        ("view", "passes.log", "2", "opt_dce, lower_amul"),
        ("part", "passes.log", "1", "cleanup"),
        ("comparison", "passes.log", "3", ""),
        ("run", "frexp.nir", "1", "lower_frexp(exact=false)"),
        ("graph", "tour.nir", "1", "opt_dce"),
        ("embed", "frexp.nir", "1", "lower_frexp(keep_nonfinite, exact=false)"),
    ] {
        let opt = |passes| nirlab(0, &["opt", file, "--shader", shader, "-p", passes]).out;
        for link in old_and_new(name) {
            assert_eq!(nirlab(0, &["opt", &link]).out, opt(passes), "{name}");
            assert_eq!(nirlab(0, &["opt", &link, "-p", ""]).out, opt(""), "{name}");
        }
    }
}

#[test]
fn a_link_brings_its_options_and_its_note() {
    for link in old_and_new("options") {
        let report = nirlab(0, &["report", &link, "--runs", "1"]).out;
        assert_has(&report, &["opt_dce, lower_frexp(", "exact=true", "unit=vec4"]);
    }
    for link in old_and_new("view") {
        assert_has(&nirlab(0, &["report", &link, "--runs", "1"]).out, &["Seen on V3D", "nothing"]);
    }
}

#[test]
fn a_link_brings_its_comparison() {
    for link in old_and_new("comparison") {
        let counts = json!({"added": 0, "removed": 1, "changed": 1, "unchanged": 3});
        assert_json(&nirlab(1, &["diff", &link, "--json"]).json(), counts);
        assert_json(&nirlab(1, &["check", &link, "--json"]).json(), json!({"verdict": "differs"}));
        assert_json(&nirlab(0, &["list", &link, "--json"]).json(), json!([{}, {}]));
    }
}

#[test]
fn a_link_brings_the_inputs_of_its_run() {
    for link in old_and_new("run") {
        let memory = nirlab(0, &["run", &link, "--json"]).json();
        assert_json(&memory, json!({"ssbo": {"0": {"f32": [0.75, -12.0]}}}));
    }
}

#[test]
fn a_link_survives_mail_and_a_damaged_one_is_refused() {
    let plain = link("plain");
    let (front, back) = plain.split_at(plain.len() - 20);
    for link in [&plain, &format!("{front}\n> {back}"), &plain.replace('#', "%23")] {
        let output = nirlab(0, &["opt", link]);
        assert_eq!((&*output.out, &*output.err), ("32    %2 = imul24 %0, %1\n", ""));
    }
    for link in [front, &format!("{front}AAAA{}", &back[4..]), &plain.replace("#v1", "#v999")] {
        assert_eq!(nirlab(2, &["opt", link]).out, "");
    }
}

/// This one is written from `docs/links.md`, as a release 99.0.0 might.
#[test]
fn unknown_settings_are_ignored_and_another_result_is_mentioned() {
    let output = nirlab(0, &["opt", &link("later")]);
    assert_eq!(output.out, "32    %2 = imul24 %0, %1\n");
    assert_has(&output.err, &["99.0.0"]);
}

#[test]
fn reproducer_files_bring_their_passes() {
    // From the page's Report dialog.
    let expected = nirlab(0, &["opt", "frexp.nir", "-p", PASSES]).out;
    assert_eq!(nirlab(0, &["opt", "reproducer.nir"]).out, expected);
    nirlab(0, &["check", "reproducer.nir"]);
    // From `nirlab reduce`.
    let verdict = nirlab(1, &["check", "reduced.nir", "--json"]).json();
    assert_json(&verdict, json!({"pass": "lower_frexp", "fix": "exact"}));
}
