//! The answer that the Run panel shows.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::playground::running::{Agreement, RunAnswer, RunRequest, RunSide, Workbench};
use nirlab::playground::{Sides, Work};

pub fn run(work: &Work) -> RunAnswer {
    let mut workbench = Workbench::new(|| 0.0);
    workbench.load(work.input.clone());
    let (steps, inputs) = (work.steps.clone(), work.run_inputs.clone());
    workbench.run(&RunRequest { steps, view: work.view, inputs, ..RunRequest::default() }).unwrap()
}

fn compare(before: &str, after: &str, inputs: &str) -> RunAnswer {
    let (input, view) = (format!("{before}\n// dump:\n{after}"), Sides::TWO_DUMPS.view());
    run(&Work { input, view, run_inputs: inputs.into(), ..Work::default() })
}

fn printed(side: &RunSide) -> String {
    side.printed.as_ref().unwrap().text()
}

/// As Mesa prints it.
fn without_formats(dump: &str) -> String {
    dump.split_inclusive('\n').filter(|line| !line.starts_with("decl_printf")).collect()
}

/// Each of eight invocations stores `%9`, which the code computes from its index `%1`.
fn storing(code: &str) -> String {
    let start =
        "32 %0 = load_const (0)\n32 %1 = @load_local_invocation_index\n32 %2 = load_const (2)
        32 %3 = ishl %1, %2\n32 %5 = load_const (5)";
    let code = format!("{start}\n{code}\n@store_ssbo (%9, %0, %3) (wrmask=x)");
    shader("workgroup_size: 8, 1, 1", &code)
}

#[test]
fn a_printf_that_mesa_has_lowered_shows_its_records() {
    let pairs = files("tests/data/passes", ".after.nir");
    for (name, after) in pairs.iter().filter(|(name, _)| name.contains("/printf-")) {
        let before = std::fs::read_to_string(name.replace(".after", ".before")).unwrap();
        let text = |dump: &str| nirlab(&["run", "-"], dump).out;
        assert_eq!(text(after), text(&before), "{name}");

        let bare = without_formats(after);
        let answer = compare(after, &bare, "");
        let [known, unknown] = [answer.before, answer.after].map(|side| side.printed.unwrap());
        assert_eq!((unknown.dropped, unknown.end), (0, unknown.counter), "{name}");
        assert_eq!(unknown.records.len(), known.records.len(), "{name}");
        assert!(unknown.text().starts_with("format "), "{name}");
        assert_eq!(answer.printf, Some(Agreement::Same), "{name}");
    }
}

#[test]
fn each_side_prints_with_its_own_formats() {
    let one = data("passes/printf-one.after.nir");
    let reworded = one.replace("item %d", "thing %d");
    let answer = compare(&one, &reworded, "");
    assert_eq!([printed(&answer.before), printed(&answer.after)], ["item 0\n", "thing 0\n"]);
    assert_eq!((answer.printf, answer.agreement), (Some(Agreement::Differs), Agreement::Differs));
    let verdict = nirlab(&["check", "-"], format!("{one}// dump:\n{reworded}")).out;
    assert_has(&verdict, &["differs", "item %d", "thing %d"]);

    let longer = one.replace("item %d", "item %d %d %d");
    assert_eq!(printed(&compare(&one, &longer, "").after), "format 1: 0\n");
}

#[test]
fn a_long_list_of_records_says_what_it_leaves_out_and_keeps_what_differs() {
    let one = without_formats(&data("passes/printf-one.after.nir"));
    let capped = one.replace("%7 = u2u32 %6.x", "%70 = load_const (249)\n32 %7 = umin %1.x, %70");
    let answer = compare(&one, &capped, r#"{"workgroup_size": [256, 1, 1]}"#);
    assert_eq!((answer.printf, answer.differing_invocation), (Some(Agreement::Differs), Some(250)));
    let buffer = answer.after.printed.unwrap();
    let differing = buffer.records.iter().filter(|record| record.differs).count();
    assert_eq!((buffer.records.len(), buffer.omitted, differing), (200, 56, 6));

    let small = one.replace("0x000ffff4 = 1048564", "0x00000014").replace(" (0xffff4)", "");
    let buffer = compare(&small, &small, r#"{"workgroup_size": [5, 1, 1]}"#).after.printed.unwrap();
    assert_eq!((buffer.records.len(), buffer.dropped), (2, 3));
}

#[test]
fn only_what_is_known_to_be_the_same_is_called_so() {
    let plain = storing("32 %9 = mov %1");
    let ending = |code: &str| plain.replace("\n}", &format!("\n{code}\n}}"));
    for (before, after, expected) in [
        (&plain, &plain, Agreement::Same),
        (
            &storing("32 %8 = undefined\n1 %7 = ult %1, %5\n32 %9 = bcsel %7, %1, %8"),
            &plain,
            Agreement::PartlyUndefined,
        ),
        (&storing("32 %9 = undefined"), &plain, Agreement::CannotTell),
        (&plain, &storing("32 %9 = undefined"), Agreement::Differs),
        (&ending("call elsewhere"), &ending("call elsewhere"), Agreement::CannotTell),
    ] {
        let answer = compare(before, after, "");
        assert_eq!(
            [answer.agreement, answer.memory[0].agreement],
            [expected; 2],
            "{before}{after}"
        );
    }
    for code in ["@terminate", "1 %10 = undefined\nif %10 {\n} else {\n}"] {
        assert_eq!(compare(&plain, &ending(code), "").agreement, Agreement::Differs);
    }
    assert_eq!(run(&Work { input: plain, ..Work::default() }).agreement, Agreement::NotCompared);

    let answer = compare("32 %1 = ineg %0\n32 %2 = inot %0", "32 %1 = ineg %0", "");
    assert_eq!(answer.agreement, Agreement::CannotTell);
    assert_has(&answer.notes[0].message, &["only the first fragment ends in %2"]);
}

#[test]
fn nothing_is_left_out_in_silence() {
    let filling = |last: &str| {
        let store = |n| {
            let value = if n == 49 { last } else { "%0" };
            format!("32 %1{n} = load_const ({n})\n@store_ssbo ({value}, %1{n}, %0) (wrmask=x)\n")
        };
        let stores: String = (0..50).map(store).collect();
        shader("", &format!("32 %0 = load_const (0)\n32 %1 = load_const (1)\n{stores}"))
    };
    let answer = compare(&filling("%0"), &filling("%1"), "");
    assert_eq!((answer.memory[0].agreement, answer.memory.len()), (Agreement::Differs, 40));
    assert_has(&answer.notes[0].message, &["10 more results"]);

    let empty: Vec<_> = (0..50).map(|n| format!(r#""{n}": {{"size": 0}}"#)).collect();
    let inputs = format!(r#"{{"ssbo": {{{}}}}}"#, empty.join(","));
    let problems = compare(&filling("%0"), &filling("%0"), &inputs).after.problems;
    assert_eq!(problems.last().unwrap().message, "and 30 more");
}

#[test]
fn the_answer_names_the_invocation_that_goes_wrong() {
    let plain = storing("32 %9 = mov %1");
    let summing = |code: &str| {
        storing(code).replace(
            "@store_ssbo (%9, %0, %3) (wrmask=x)",
            "32 %10 = @ssbo_atomic (%0, %0, %9) (atomic_op=iadd)",
        )
    };
    let straying = "32 %6 = ishl %3, %2\n32 %7 = @load_ubo (%0, %6)\n32 %9 = mov %1";
    for (before, after, expected) in [
        (plain.clone(), plain.clone(), None),
        (plain.clone(), storing("32 %9 = umin %1, %5"), Some(6)),
        (summing("32 %9 = mov %1"), summing("32 %9 = umin %1, %2"), Some(3)),
        (plain, storing(straying), Some(4)),
    ] {
        let inputs = if after.contains("ubo") { r#"{"ubo": {"0": {"size": 64}}}"# } else { "" };
        let answer = compare(&before, &after, inputs);
        assert_eq!(answer.differing_invocation, expected, "{after}");
    }
}

#[test]
fn the_cell_that_the_verdict_names_is_marked() {
    let wrong_from_three = "32 %6 = load_const (3)\n1 %7 = ult %1, %6\n32 %9 = bcsel %7, %1, %0";
    let answer = compare(&storing("32 %9 = mov %1"), &storing(wrong_from_three), "");
    let cells: Vec<_> = answer.memory[0].rows.iter().flat_map(|row| &row.cells).collect();
    assert_eq!(cells.iter().filter(|cell| cell.differs).count(), 5);
    let named: Vec<_> =
        cells.iter().filter(|cell| cell.is_named).map(|cell| &*cell.before).collect();
    assert_eq!(named, ["3"]);
}
