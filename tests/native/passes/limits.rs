//! An optimization that would pass a limit leaves the code alone, and says which limit.

use crate::cli::nirlab;
use crate::support::*;

const START: &str = "32 %0 = load_const (0)\n32 %1 = @load_ssbo (%0, %0)\n1 %2 = ieq %0, %1\n";
const STORE: &str = "@store_ssbo (%1, %0, %0) (wrmask=x)\n";

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn count(lowered: &Lowered, op: &str) -> usize {
    lowered.text.lines().filter(|line| line.split(' ').any(|word| word == op)).count()
}

/// A loop of this many rounds around some code. Its values are numbered from `first`.
fn counted(first: usize, rounds: usize, code: &str) -> String {
    let [pointer, end, one, now, is_done, next] = [0, 1, 2, 3, 4, 5].map(|offset| first + offset);
    format!(
        "32 %{pointer} = deref_var &i{first} (function_temp uint)\n@store_deref (%{pointer}, %0) (wrmask=x)
        32 %{end} = load_const ({rounds})\n32 %{one} = load_const (1)
        loop {{\n32 %{now} = @load_deref (%{pointer})\n1 %{is_done} = uge %{now}, %{end}\nif %{is_done} {{\nbreak\n}}
        {code}32 %{next} = iadd %{now}, %{one}\n@store_deref (%{pointer}, %{next}) (wrmask=x)\n}}\n"
    )
}

#[test]
fn a_loop_stays_if_its_jumps_would_nest_too_deeply_and_other_loops_still_go() {
    for exit in ["return", "break"] {
        let with_exits = |exits| {
            let tests = format!("if %2 {{\n{STORE}{exit}\n}}\n").repeat(exits);
            let code = if exit == "break" { format!("loop {{\n{tests}break\n}}\n") } else { tests };
            lower(
                "optimize",
                &shader("", &format!("{START}{}{code}{STORE}", counted(10, 3, STORE))),
            )
        };
        let flat = with_exits(1_200);
        assert_eq!(count(&flat, "loop"), 1);
        assert_eq!(
            flat.warnings,
            "this loop stays: control flow is over the limit of 1,000 levels of nesting\n"
        );
        assert_eq!(count(&flat, "@store_ssbo"), 3 + 1_200 + 1);
        let nested = with_exits(900);
        assert_eq!((count(&nested, "loop"), &*nested.warnings), (0, ""));
    }
}

#[test]
fn a_loop_that_is_too_long_to_unroll_names_the_limit_that_it_met() {
    let warnings = |most: u32| {
        let passes = format!(
            "lower_vars_to_ssa, opt_loop_unroll(max_iterations=99999, max_instructions={most})"
        );
        lower(&passes, &shader("", &format!("{START}{}", counted(10, 200, &STORE.repeat(12_000)))))
            .warnings
    };
    assert_has(&warnings(4_000_000_000), &["this loop stays", "2 million instructions"]);
    assert_has(&warnings(1_000_000), &["this loop stays", "max_instructions, which is 1000000"]);
}

#[test]
fn a_loop_stays_if_its_phis_would_be_too_large() {
    // Each of 32 rounds has 400 ways out, and 400 values are read after all of them.
    let values = each(400, |i| format!("32 %{} = @load_ssbo (%0, %1)\n", 100 + i));
    let uses = each(400, |i| format!("@store_ssbo (%{}, %0, %0) (wrmask=x)\n", 100 + i));
    let inner = counted(10, 32, &"if %2 {\nbreak\n}\n".repeat(400)).replacen(
        "loop {\n",
        &format!("loop {{\n{values}"),
        1,
    );
    let input = shader("", &format!("{START}{inner}{uses}"));
    let lowered = lower("lower_vars_to_ssa, opt_loop_unroll(max_instructions=99999)", &input);
    assert_has(&lowered.warnings, &["this loop stays", "4 million operands"]);
    assert_eq!(lowered.text, lower("lower_vars_to_ssa", &input).text);
}

#[test]
fn variables_stay_in_memory_if_their_phis_would_be_too_large() {
    // Each variable needs a phi after the loop, with an operand for each break.
    let each = |line: fn(usize) -> String| each(2_100, |i| line(i + 10));
    let code = [
        each(|i| format!("decl_var INTERP_MODE_NONE none uint v{i}\n")),
        START.into(),
        each(|i| format!("32 %{i} = deref_var &v{i} (function_temp uint)\n")),
        "loop {\n".into(),
        each(|i| format!("@store_deref (%{i}, %0)\nif %2 {{\nbreak\n}}\n")),
        "}\n".into(),
        each(|i| format!("32 %{} = @load_deref (%{i})\n", i + 5_000)),
    ];
    let input = shader("", &code.concat());
    let kept = nirlab(&["opt", "-", "-p", "lower_vars_to_ssa"], input.clone());
    assert_eq!((kept.status, kept.out), (0, reprint(&input)));
    assert_has(&kept.err, &["stay in memory", "4 million operands"]);
}

/// `main` calls the last of these functions, and each runs `code` with the name of the one before it.
fn chain(functions: usize, code: impl Fn(&str) -> String) -> String {
    let link = |i: usize| format!("impl f{} {{\n{START}{}}}\n", i + 1, code(&format!("f{i}")));
    format!(
        "{}impl f0 {{\n{START}{STORE}}}\n{}",
        shader("", &format!("call f{functions}")),
        each(functions, link)
    )
}

#[test]
fn a_long_chain_of_calls_is_copied_once() {
    let lowered =
        lower("inline_functions", &chain(3_000, |callee| format!("call {callee}\n{STORE}")));
    assert_eq!(
        (count(&lowered, "impl"), count(&lowered, "@store_ssbo"), &*lowered.warnings),
        (1, 3_001, "")
    );
    // Each instruction is made once and its original removed once, and so is each call's copy.
    assert!(lowered.remarks.lines().count() < 3 * 5 * 3_001);
}

#[test]
fn calls_stay_if_their_copies_would_be_too_many_or_too_deep() {
    let doubling = chain(60, |callee| format!("call {callee}\ncall {callee}\n"));
    let lowered = lower("optimize", &doubling);
    assert_eq!(count(&lowered, "call"), 1 + 2 * 60);
    assert_has(&lowered.warnings, &["the calls in `main` stay", "2 million instructions"]);

    let nesting = chain(1_500, |callee| format!("if %2 {{\ncall {callee}\n}}\n"));
    let inlined = nirlab(&["opt", "-", "-p", "inline_functions"], nesting);
    assert_eq!((inlined.status, inlined.out.matches("@store_ssbo").count()), (0, 1));
    assert_has(&inlined.err, &["this call stays", "1,000 levels"]);
}
