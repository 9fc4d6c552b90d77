//! The commands, their flags, their JSON and their exit statuses. Status 70 needs a bug, so no test
//! can ask for it.

use crate::support::*;
use serde_json::json;

const AMUL: &str = "// passes: lower_amul\n32 %2 = amul %0, %1\n";

fn holding(value: serde_json::Value) -> String {
    saved(json!({"ssbo": {"0": {"f32": [value, 0]}}}))
}

#[test]
fn opt_takes_the_inputs_passes_unless_others_are_given() {
    let lowered = "32    %2 = imul24 %0, %1\n";
    assert_eq!(piped(0, &["opt", "-"], AMUL).out, lowered);
    assert_eq!(nirlab(0, &["opt", &saved(AMUL)]).out, lowered);
    for flag in ["-p", "--passes"] {
        assert_eq!(piped(0, &["opt", "-", flag, ""], AMUL).out, "32    %2 = amul %0, %1\n");
        assert_eq!(piped(0, &["opt", "-", flag, "lower_amul"], "32 %2 = amul %0, %1").out, lowered);
    }
}

#[test]
fn opt_picks_a_shader_and_renumbers() {
    let counts = ["1", "2"].map(|number| {
        nirlab(0, &["opt", "passes.log", "--shader", number]).shader().instruction_count()
    });
    assert_eq!(counts, [5, 4]);
    assert_eq!(
        piped(0, &["opt", "-", "--renumber"], "32 %9 = ineg %5").out,
        "32    %1 = ineg %0\n"
    );
}

#[test]
fn opt_prints_every_step_as_a_log() {
    let log =
        nirlab(0, &["opt", "passes.log", "-p", "opt_dce, lower_amul", "--print-after-all"]).out;
    let states = piped(0, &["list", "-", "--json"], &log).json();
    assert_json(&states, json!([{"label": "opt_dce"}, {"label": "lower_amul"}]));
    let last = piped(0, &["opt", "-", "--shader", "2"], &log).out;
    assert_eq!(last, nirlab(0, &["opt", "passes.log", "-p", "opt_dce, lower_amul"]).out);
}

#[test]
fn opt_prints_changes_without_colour_in_a_pipe() {
    let diff = piped(0, &["opt", "-", "--diff"], AMUL).out;
    assert_eq!(diff, "@@ -1,1 +1,1 @@\n-32    %2 = amul %0, %1\n+32    %2 = imul24 %0, %1\n");
}

#[test]
fn opt_writes_statistics_to_standard_error() {
    let output = nirlab(0, &["opt", "passes.log", "-p", "opt_dce, lower_amul", "--stats"]);
    let stages = output.err.lines().map(|line| {
        let [name, millis, count] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        assert_eq!(format!("{:.3}", millis.parse::<f64>().unwrap()), millis);
        format!("{name} {count}")
    });
    let expected = ["read 5", "opt_dce 4", "lower_amul 4", "validate 4", "print 4"];
    assert_eq!(stages.collect::<Vec<_>>(), expected);
    assert_eq!(output.shader().instruction_count(), 4);
}

#[test]
fn notes_need_verbose() {
    let fragment = "32 %1 = ineg %0";
    assert_eq!(piped(0, &["opt", "-"], fragment).err, "");
    for arguments in [["opt", "-", "-v"], ["--verbose", "opt", "-"]] {
        assert_has(&piped(0, &arguments, fragment).err, &["note"]);
    }
}

#[test]
fn passes_lists_options_and_defaults() {
    let listed = nirlab(0, &["passes"]).out;
    let expected = passes_and_defaults();
    assert_has(&listed, &expected.split(['(', ')', ',', ' ', '\n']).collect::<Vec<_>>());
}

#[test]
fn link_makes_links_that_open() {
    let link = piped(0, &["link", "-"], AMUL).out;
    assert!(link.starts_with("http://localhost:5173/#v") && link.lines().count() == 1, "{link}");
    assert_eq!(nirlab(0, &["opt", link.trim()]).out, "32    %2 = imul24 %0, %1\n");

    let (base, job) =
        ("https://example.org/nirlab/", ["passes.log", "--shader", "2", "-p", "lower_amul"]);
    let link = nirlab(0, &[&["link", "--base", base], &job[..]].concat()).out;
    assert!(link.starts_with(&format!("{base}#v")), "{link}");
    assert_eq!(nirlab(0, &["opt", link.trim()]).out, nirlab(0, &[&["opt"], &job[..]].concat()).out);
}

#[test]
fn list_names_the_shaders() {
    let stage = "MESA_SHADER_COMPUTE";
    let expected = json!([
        {"line": 2, "stage": stage, "label": null},
        {"line": 15, "stage": stage, "label": "nir_opt_dce"},
        {"line": 27, "stage": stage, "label": "nir_opt_algebraic"},
    ]);
    assert_json(&nirlab(0, &["list", "passes.log", "--json"]).json(), expected);
    assert_has(&nirlab(0, &["list", "passes.log"]).out, &["nir_opt_dce", "nir_opt_algebraic"]);
    let fragment = piped(0, &["list", "-", "--json"], "32 %1 = ineg %0").json();
    assert_json(&fragment, json!([{"line": 1, "stage": null, "label": null}]));
}

#[test]
fn diff_counts_instructions() {
    let assert_counts = |status,
                         arguments: &[&str],
                         [added, removed, changed, unchanged]: [u8; 4]| {
        assert_json(
            &nirlab(status, &[&["diff", "--json"], arguments].concat()).json(),
            json!({"added": added, "removed": removed, "changed": changed, "unchanged": unchanged}),
        );
    };
    let source = data("frexp.nir");
    let edited = |from, to| saved(source.replace(from, to));
    assert_counts(0, &["frexp.nir", &edited("%3", "%30")], [0, 0, 0, 7]);
    assert_counts(1, &["frexp.nir", &edited("COMPUTE", "KERNEL")], [0, 0, 0, 7]);
    assert_counts(1, &[&edited("32    %4 = fabs %1", ""), "frexp.nir"], [1, 0, 0, 6]);
    assert_counts(1, &["passes.log", "--shader", "2"], [0, 1, 0, 4]);
    assert_counts(1, &["passes.log", "--shader", "3"], [0, 0, 1, 3]);

    let diff = nirlab(1, &["diff", "passes.log", "--shader", "2"]).out;
    assert!(diff.lines().any(|line| line.starts_with('-') && line.contains("ineg")), "{diff}");
}

#[test]
fn run_prints_what_the_passes_leave() {
    let run = |flags: &[&str]| nirlab(0, &[&["run", "frexp.nir"], flags].concat());
    // 12 = 0.75 × 2⁴
    let twelve = holding(json!(12));
    assert_has(&run(&["--inputs", &twelve]).out, &["0.75", "-12"]);
    let memory = run(&["-p", "lower_frexp", "--inputs", &twelve, "--json"]).json();
    assert_json(&memory, json!({"ssbo": {"0": {"f32": [0.75, -12.0]}}}));
    assert!(run(&["--json"]).json()["ssbo"]["0"].is_object());

    let five = saved(json!({"ssbo": {"0": {"u32": [5]}}}));
    let memory = nirlab(0, &["run", "passes.log", "--shader", "3", "--inputs", &five, "--json"]);
    assert_json(&memory.json(), json!({"ssbo": {"0": {"u32": [10]}}}));
}

#[test]
fn check_gives_a_counterexample_that_can_be_fed_back() {
    let check = |status, passes, flags: &[&str]| {
        nirlab(status, &[&["check", "frexp.nir", "-p", passes], flags].concat())
    };
    assert_has(&check(1, "lower_frexp(exact=false)", &[]).out, &["lower_frexp"]);
    let found = check(1, "opt_dce, lower_frexp(exact=false)", &["--json", "--seed", "7"]).json();
    assert_json(&found, json!({"verdict": "differs", "pass": "lower_frexp", "fix": "exact"}));
    assert!(found["reason"].is_string());
    assert_eq!(
        check(1, "opt_dce, lower_frexp(exact=false)", &["--json", "--seed", "7"]).json(),
        found
    );
    check(1, "lower_frexp(exact=false)", &["--inputs", &saved(&found["inputs"])]);

    let verdict = check(0, "lower_frexp", &["--json", "--inputs", &holding(json!(12))]).json();
    assert_json(&verdict, json!({"verdict": "no difference", "runs": 1, "discarded": 0}));
    let verdict = check(0, "lower_frexp(exact)", &["--json", "--runs", "25"]).json();
    assert_eq!(verdict["runs"].as_u64().unwrap() + verdict["discarded"].as_u64().unwrap(), 25);
}

#[test]
fn check_compares_two_dumps() {
    let [sum, product, unknown] =
        ["iadd", "imul", "frobnicate"].map(|op| saved(format!("32 %2 = {op} %0, %1")));
    let found = nirlab(1, &["check", &sum, &product, "--json"]).json();
    assert_json(&found, json!({"verdict": "differs", "pass": null, "fix": null, "inputs": {}}));
    let unguarded = saved("32 %2 = @load_ssbo (%0 (0x0), %1)");
    nirlab(0, &["check", &unguarded, &unguarded]);
    nirlab(1, &["check", &unguarded, &unguarded, "-p", "lower_robust_buffer_access"]);
    let verdict = nirlab(3, &["check", &sum, &unknown, "--json"]).json();
    assert_eq!((&verdict["verdict"], verdict["reason"].is_string()), (&json!("cannot tell"), true));
}

#[test]
fn reduce_prints_a_smaller_reproducer_for_each_goal() {
    let reduce = |flags: &[&str]| {
        let output = nirlab(0, &[&["reduce", "frexp.nir"], flags].concat());
        assert!(output.out.starts_with("// passes:") && output.shader().instruction_count() < 7);
        output.out
    };
    let infinity = holding(json!("inf"));
    for effort in [&["--seed", "1", "--runs", "200"][..], &["--inputs", &infinity]] {
        let reproducer =
            reduce(&[&["-p", "lower_frexp(exact=false)", "--shader", "1"], effort].concat());
        piped(1, &["check", "-"], &reproducer);
    }
    for goal in [["--keep", "fneg"], ["--test", "grep -q fneg"]] {
        let reproducer = reduce(&goal);
        assert!(reproducer.contains("fneg") && !reproducer.contains("frexp"), "{reproducer}");
    }
}

#[test]
fn report_prints_markdown_with_a_link() {
    let report = |flags: &[&str]| {
        nirlab(0, &[&["report", "frexp.nir", "-p", "lower_frexp(exact=false)"], flags].concat()).out
    };
    let base = "https://example.org/nirlab/";
    let markdown =
        report(&["--base", base, "--note", "Seen on V3D", "--seed", "1", "--runs", "200"]);
    assert_has(&markdown, &["Seen on V3D", env!("CARGO_PKG_VERSION"), "```json", "```diff"]);
    let link = markdown[markdown.find(base).unwrap()..].split(')').next().unwrap();
    nirlab(1, &["check", link]);
    assert!(!report(&["--inputs", &holding(json!(12)), "--shader", "1"]).contains("```json"));
}

#[test]
fn completions_help_and_version() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert_has(&nirlab(0, &["completions", shell]).out, &["nirlab", "print-after-all"]);
    }
    for flag in ["--help", "-h", "help"] {
        assert_has(&nirlab(0, &[flag]).out, &["opt", "check"]);
    }
    for flag in ["--version", "-V"] {
        assert_eq!(nirlab(0, &[flag]).out, format!("nirlab {}\n", env!("CARGO_PKG_VERSION")));
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_place() {
    let file = saved("32 %1 = ineg %0\n  32 %2 = iadd %1\n");
    for command in ["opt", "link", "run", "check", "reduce", "report"] {
        let output = nirlab(2, &[command, &file, "-p", "opt_dce"]);
        assert_has(&output.err, &[&format!("{file}:2:3"), "32 %2 = iadd %1"]);
        assert_eq!(output.out, "");
    }
    for arguments in [
        &[][..],
        &["no-such-command"],
        &["opt", "no-such-file.nir"],
        &["opt", "frexp.nir", "--no-such-flag"],
        &["opt", "frexp.nir", "-p", "no_such_pass"],
        &["opt", "frexp.nir", "-p", "lower_frexp(exact=7)"],
        &["opt", "frexp.nir", "--shader", "0"],
        &["opt", "frexp.nir", "--shader", "2"],
        &["diff", "frexp.nir"],
        &["diff", "frexp.nir", &file],
        &["run", "frexp.nir", "--inputs", "frexp.nir"],
        &["reduce", "frexp.nir", "-p", "opt_dce"],
    ] {
        assert_ne!(nirlab(2, arguments).err, "");
    }
}

#[test]
fn what_cannot_be_run_exits_with_3() {
    let unknown = "32 %2 = amul %0, %1\n32 %3 = frobnicate %2";
    assert_has(&piped(3, &["run", "-"], unknown).err, &["frobnicate"]);
    let bodiless = "32 %2 = amul %0, %1\ncall elsewhere";
    assert_has(&piped(3, &["check", "-", "-p", "lower_amul"], bodiless).out, &["elsewhere"]);
    assert_eq!(piped(3, &["run", "-", "--json"], "impl main {\nloop {\n}\n}").out, "");
}
