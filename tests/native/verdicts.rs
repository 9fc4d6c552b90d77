//! Pairs on which a checker easily raises a false alarm, or misses a fault.

use crate::cli::nirlab;
use crate::running::saved;
use crate::support::*;

fn check(before: &str, after: &str, flags: &[&str]) -> (i32, String) {
    let [before, after] = [before, after].map(saved);
    let output = nirlab(&[&["check", &before, &after], flags].concat(), "");
    (output.status, output.out)
}

/// Code that may use two floats from a buffer, %2 and %3, and whose %9 is stored.
fn storing(code: &str) -> String {
    let start = "32 %0 = load_const (0)\n32 %1 = load_const (4)
        32 %2 = @load_ubo (%0, %0)\n32 %3 = @load_ubo (%0, %1)";
    shader("", &format!("{start}\n{code}\n@store_ssbo (%9, %0, %0)"))
}

#[test]
fn each_listed_command_ends_as_it_should() {
    for row in data("verdicts/expected.tsv").lines().skip(1) {
        let [command, statuses, _, why] = row.split('\t').collect::<Vec<_>>()[..] else { panic!() };
        let argument = |word: &str| match word.ends_with(".nir") {
            true => format!("verdicts/{word}"),
            false => word.to_owned(),
        };
        let arguments: Vec<_> = command.split(' ').map(argument).collect();
        let output = nirlab(&arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
        assert!(statuses.contains(&output.status.to_string()), "{command}: {why}\n{}", output.out);
    }
}

#[test]
fn a_test_shader_writes_its_result_with_an_intrinsic() {
    assert_has(&nirlab(&["run", "verdicts/test-output-intrinsic.nir"], "").out, &["12"]);
}

#[test]
fn rounding_is_told_from_a_fault() {
    let quotient = storing("32 %9 = fdiv %2, %3");
    let by_reciprocal = storing("32 %4 = frcp %3\n32 %9 = fmul %2, %4");
    let (status, text) = check(&quotient, &by_reciprocal, &[]);
    assert_eq!(status, 1);
    assert_has(&text, &["only in rounding"]);
    assert_eq!(check(&quotient, &by_reciprocal, &["--allow-rounding"]).0, 0);

    let upside_down = storing("32 %4 = frcp %2\n32 %9 = fmul %3, %4");
    assert_eq!(check(&quotient, &upside_down, &["--allow-rounding"]).0, 1);
}

#[test]
fn an_infinity_on_the_way_does_not_pass_a_fault_off_as_rounding() {
    let tainted = |op: &str| {
        storing(&format!(
            "32 %4 = flog2 %0\n32 %5 = fexp2 %4\n32 %6 = {op} %2, %3\n32 %9 = fadd %5, %6"
        ))
    };
    assert_ne!(check(&tainted("fadd"), &tainted("fmul"), &["--allow-rounding"]).0, 0);
}

#[test]
fn an_unknown_op_is_some_function_of_its_operands() {
    let original = storing("32 %9 = frobnicate %2, %3");
    assert_eq!(check(&original, &storing("32 %4 = mov %2\n32 %9 = frobnicate %4, %3"), &[]).0, 0);
    assert_ne!(check(&original, &storing("32 %9 = frobnicate %3, %2"), &[]).0, 0);
}

#[test]
fn a_result_that_hangs_is_reported_as_that() {
    let (status, text) =
        check(&storing("32 %9 = mov %2"), &storing("32 %9 = mov %2\nloop {\n}"), &[]);
    assert_eq!(status, 1);
    assert_has(&text, &["the result hangs"]);
}
