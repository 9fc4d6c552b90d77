//! The command line's own glslang, and its limits.

use super::{refusal, translated};
use crate::support::*;
use nirlab::source::compile;
use std::{fs, process::Command};

#[path = "../../../src/bin/nirlab/compilers/glslang.rs"]
mod ffi;

/// In this process, without the limits.
pub fn compiled(text: &str) -> Option<nirlab::source::Compiled> {
    compile(text, &|job| Ok(ffi::run(job)))
}

/// A shader in which `M9` stands for a thousand million copies of `unit`.
fn with_macros(unit: &str, main: &str) -> String {
    let level = |n: usize| format!("#define M{n} {}\n", format!("M{} ", n - 1).repeat(10));
    let levels: String = (1..10).map(level).collect();
    format!("#version 450\nout float x;\n#define M0 {unit}\n{levels}void main() {{ {main} }}\n")
}

#[test]
fn it_needs_no_other_program() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nirlab"));
    let output = command.args(["opt", &path("tests/data/runs/collatz.comp")]).env("PATH", "");
    assert_has(&String::from_utf8_lossy(&output.output().unwrap().stdout), &["impl main"]);
}

#[test]
fn it_says_which_limit_a_shader_has_met() {
    assert_has(&refusal(with_macros("", "M9 M9 M9")), &["time limit of 10 seconds"]);
    assert_has(&refusal(with_macros("x += x;", "M6 M6")), &["memory limit of 512 MiB"]);
    let long_name = format!("{};", "x".repeat(1000));
    assert_has(&refusal(with_macros(&long_name, "M4 M4")), &["macros", "limit of 16 MiB"]);
    assert_has(&refusal(with_macros("+ x", "x = x M5 M5 M5 M5;")), &["stack limit of 16 MiB"]);
    assert_has(&translated(with_macros("x += x;", "M1")), &["fadd"; 10]);
}

#[test]
#[cfg(target_os = "linux")]
fn it_works_in_two_gibibytes_of_addresses() {
    let limited = |source: &str| {
        let script = r#"ulimit -v 2097152 && "$0" opt "$1" 2>&1"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_nirlab")]).arg(crate::running::saved(source));
        String::from_utf8(shell.output().unwrap().stdout).unwrap()
    };
    assert_has(&limited(&with_macros("x += x;", "M0")), &["impl main", "fadd"]);
    assert_has(&limited(&with_macros("x += x;", "M6 M6")), &["memory limit of 512 MiB"]);
}

#[test]
fn it_reads_no_file() {
    let include = format!("#include \"{}\"", path("LICENSE"));
    let source = format!(
        "#version 450\n#extension GL_GOOGLE_include_directive : require\n{include}\nvoid main() {{}}"
    );
    let message = refusal(source);
    assert!(message.contains("#include") && !message.contains("MIT"), "{message}");
}

/// The page has it compiled already, so that its first screen needs no compiler.
#[test]
fn the_first_example_is_stored_as_it_compiles() {
    let text = fs::read_to_string(path("www/examples/0-rings.glsl")).unwrap();
    let json = serde_json::json!({ "compiled": compiled(&text), "text": text }).to_string() + "\n";
    let stored = path("www/engine/first-example.json");
    if is_blessing() {
        fs::write(&stored, &json).unwrap();
    }
    assert_eq!(fs::read_to_string(stored).unwrap(), json, "`npm run bless` writes it anew");
}
