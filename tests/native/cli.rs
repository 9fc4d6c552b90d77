use crate::support::*;
use std::io::Write;
use std::process::{Command, Stdio};

pub struct Output {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn nirlab(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nirlab"));
    command
        .args(arguments)
        .current_dir(path("tests/data"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Output {
        status: output.status.code().unwrap(),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

const AMUL: &str = "// passes: lower_amul\n32 %7 = amul %5, %6\n";
const LOG: &str = "logs/print-22.3-amul-small-large.log";

#[test]
fn opt_runs_the_inputs_own_passes_unless_told_otherwise() {
    assert_eq!(nirlab(&["opt", "-"], AMUL).out, "32    %7 = imul24 %5, %6\n");
    assert_eq!(nirlab(&["opt", "-", "-p", ""], AMUL).out, "32    %7 = amul %5, %6\n");
    assert_eq!(nirlab(&["opt", "-", "--renumber"], AMUL).out, "32    %2 = imul24 %0, %1\n");
    assert_has(
        &nirlab(&["opt", "-", "-p", "lower_frexp"], AMUL).err,
        &["lower_frexp: found no frexp_sig"],
    );
}

#[test]
fn opt_prints_changes_and_steps() {
    assert_eq!(
        nirlab(&["opt", "-", "--diff"], AMUL).out,
        "@@ -1,1 +1,1 @@\n-32    %7 = amul %5, %6\n+32    %7 = imul24 %5, %6\n"
    );
    let steps = nirlab(&["opt", "-", "-p", "opt_dce, lower_amul", "--print-after-all"], AMUL).out;
    assert_has(&steps, &["opt_dce", "= amul", "lower_amul", "= imul24"]);
    assert_has(&nirlab(&["list", "-"], steps).out, &["opt_dce", "lower_amul"]);
}

#[test]
fn stats_has_a_line_for_each_stage() {
    let err = nirlab(&["opt", "-", "--stats"], AMUL).err;
    let rows: Vec<Vec<_>> = err.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(
        rows.iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["read", "lower_amul", "validate", "print"]
    );
    assert!(rows.iter().all(|row| row[1].split_once('.').unwrap().1.len() == 3 && row[2] == "1"));
}

#[test]
fn a_link_is_an_input() {
    let file = "passes/printf-double--floats.before.nir";
    let link = nirlab(&["link", file, "--base", "https://example.org/lab/#old"], "").out;
    assert!(link.starts_with("https://example.org/lab/#v1."));
    let lowered = nirlab(&["opt", link.trim()], "").out;
    assert_has(&lowered, &["@load_printf_buffer_address"]);
    assert_eq!(lowered, nirlab(&["opt", file], "").out);
    let cut = nirlab(&["opt", &link[..200]], "");
    assert!(cut.status == 2 && cut.err.contains("cut off"));
}

#[test]
fn bad_input_exits_with_2_and_shows_the_place() {
    for (arguments, expected) in [
        (
            &["opt", "pastes/cut-line.txt"][..],
            &["pastes/cut-line.txt:17:", "error", "@store_output (%2", "^"][..],
        ),
        (
            &["opt", "-", "-p", "lower_io(unit=3)"],
            &["<passes>:1:10: error: unit must be scalar or vec4"],
        ),
        (&["opt", "-", "--shader", "2"], &["there is no shader 2"]),
        (&["opt", "missing.nir"], &["missing.nir: error"]),
        (&["list", "README.md"], &["found no NIR"]),
        (&["diff", LOG], &["no previous state"]),
    ] {
        let output = nirlab(arguments, AMUL);
        assert_eq!((output.status, &*output.out), (2, ""), "{arguments:?}");
        assert_has(&output.err, expected);
    }
    assert_has(
        &nirlab(&["opt", "-"], "// passes: lower_amull\n@nop").err,
        &["<stdin>:1:12: error: there is no pass"],
    );
}

#[test]
fn a_long_line_is_clipped_around_the_error() {
    let err =
        nirlab(&["opt", "-"], format!("32 %1 = fneg{}?{}", " ".repeat(5000), "\x1b".repeat(5000)))
            .err;
    assert!(
        err.starts_with("<stdin>:1:5013:") && err.len() < 500 && !err.contains('\x1b'),
        "{err}"
    );
}

#[test]
fn text_saved_as_utf16_reads_the_same() {
    let bytes: Vec<_> =
        format!("\u{feff}{AMUL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(nirlab(&["opt", "-"], bytes).out, "32    %7 = imul24 %5, %6\n");
}

#[test]
fn passes_lists_options_and_defaults() {
    assert_has(
        &nirlab(&["passes"], "").out,
        &["lower_printf", "max_buffer_size=1048576", "unit=scalar (or vec4)", "opt_dce"],
    );
}

#[test]
fn list_gives_line_stage_and_label() {
    let json = |arguments: &[&str]| {
        serde_json::from_str::<serde_json::Value>(&nirlab(arguments, AMUL).out).unwrap()
    };
    let first = serde_json::json!({ "line": 3, "stage": "MESA_SHADER_COMPUTE", "label": "nir_lower_returns" });
    assert_eq!(json(&["list", LOG, "--json"])[0], first);
    assert_eq!(
        json(&["list", "-", "--json"]),
        serde_json::json!([{ "line": 2, "stage": null, "label": null }])
    );
}

#[test]
fn diff_exits_with_1_on_a_difference() {
    let (before, after) = ("passes/amul-threshold.before.nir", "passes/amul-threshold.after.nir");
    let changed = nirlab(&["diff", before, after, "--json"], "");
    assert_eq!(
        (changed.status, changed.out.trim()),
        (1, r#"{"added":0,"changed":2,"removed":0,"unchanged":13}"#)
    );
    let same = nirlab(&["diff", before, before], "");
    assert_eq!((same.status, &*same.out), (0, ""));
    assert_eq!(nirlab(&["diff", LOG, "--shader", "2"], "").status, 1);
}

#[test]
fn completions_know_the_commands() {
    assert_has(&nirlab(&["completions", "bash"], "").out, &["reduce", "--keep"]);
}

#[test]
fn no_color_wins_over_a_request_for_colour() {
    let diff = |no_color: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_nirlab"));
        command.args(["opt", &path("www/examples/3-frexp.nir"), "--diff"]);
        command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap().stdout
    };
    assert!(diff("").contains(&0x1b) && !diff("1").contains(&0x1b));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let example = path("tests/data/passes/frexp-f32.before.nir");
    let log = path(&format!("tests/data/{LOG}"));
    let other = path("tests/data/passes/robust-image-2d.before.nir");
    let fine =
        ["opt", "link", "list", "run", "report", "reduce"].map(|name| (vec![name, &example], 0));
    let others = [
        (vec!["passes"], 0),
        (vec!["completions", "zsh"], 0),
        (vec!["check", &example], 1),
        (vec!["check", &example, "--json"], 1),
        (vec!["diff", &log, "--shader", "2"], 1),
        (vec!["diff", &example, &other, "--json"], 1),
    ];
    for (arguments, status) in fine.into_iter().chain(others) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Command::new(env!("CARGO_BIN_EXE_nirlab"))
            .args(&arguments)
            .stdout(writer)
            .output()
            .unwrap();
        let messages = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}: {messages}");
        assert!(!messages.contains("pipe"), "{arguments:?}: {messages}");
    }
}
