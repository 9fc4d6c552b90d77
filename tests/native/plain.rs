//! The plain form, and the captions of a diff.

use crate::cli::nirlab;
use crate::support::*;
use nirlab::diff::{Change, Changes, DiffSide, LineDiff, Matching};
use nirlab::ir::Shader;
use nirlab::passes::Pipeline;
use nirlab::playground::{Comparison, Request, Session, StepSetting, Work, open_link};
use nirlab::reproducer::View;
use nirlab::text::{self, TextForm, print, print_plain};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

const PRINTF: &str = include_str!("../../www/examples/1-printf.nir");

static DUMPS: LazyLock<Vec<(String, String)>> = LazyLock::new(|| files("tests/data/dumps", ".nir"));

fn plain_diff(before: &Shader, after: &Shader, matching: Matching) -> LineDiff {
    LineDiff::new(&Changes::new(before, after, &matching), TextForm::Plain)
}

/// Each line that is not the same, with its mark.
fn changed_lines(before: &str, after: &str) -> Vec<String> {
    let (before, after) = (read(before), read(after));
    let diff = plain_diff(&before, &after, Matching::by_structure(&before, &after));
    let marked = |side: &DiffSide| -> Vec<_> {
        let lines = (0..side.changes.len()).filter(|&line| is_shown_change(side, line));
        lines.map(|line| format!("{} {}", side.changes[line].mark(), side.line(line))).collect()
    };
    [marked(&diff.before), marked(&diff.after)].concat()
}

fn is_shown_change(side: &DiffSide, line: usize) -> bool {
    side.changes[line] != Change::Same && !side.is_folded(line)
}

fn comparison(text: &str, pipeline: &str) -> Comparison {
    let steps = StepSetting::list(&pipeline.parse().unwrap());
    let view = View { form: Some(TextForm::Plain), ..View::default() };
    let request = Request { steps, view, ..Request::default() };
    Session::of(text, None).answer(&request).comparison.unwrap()
}

#[test]
fn constants_stand_where_they_are_used_in_the_type_of_that_use() {
    let code = "32 %0 = @load_local_invocation_index\n32 %1 = load_const (0x3f800000)
        32 %2 = fadd %0, %1\n32 %3 = iand %2, %1\n32 %4 = load_const (0xffffffff)
        32 %5 = iadd %3, %4\n1 %6 = ult %5, %4\n32 %7 = load_const (0x7fc00001)
        32 %8 = fmul %2, %7\n32 %9 = load_const (5)";
    assert_eq!(
        print_plain(&read(&shader("", code))),
        "%0 = @load_local_invocation_index\n%2 = fadd %0, 1.0\n%3 = iand %2, 0x3f800000\n\
         %5 = iadd %3, -1\n%6 = ult %5, 0xffffffff\n%8 = fmul %2, 0x7fc00001\n%9 = load_const 5\n"
    );
}

#[test]
fn a_value_keeps_the_name_of_its_variable() {
    let example = include_str!("../../www/examples/10-vars-to-ssa.nir");
    assert_has(&print_plain(&read(example)), &["n.5 = @load_deref (&n)", "n.7 = ushr n.5, 1"]);
    let lowered = lower("lower_vars_to_ssa, cleanup", example).shader;
    assert_has(&print_plain(&lowered), &["n.9 = phi b0: n.0, b4: n.7", "n.7 = ushr n.9, 1"]);
    let in_registers = lower("lower_vars_to_ssa, cleanup, convert_from_ssa", example).shader;
    assert_has(&print_plain(&in_registers), &["n.10 = @decl_reg", "@store_reg (n.7, n.10)"]);
}

#[test]
fn examples_and_real_dumps_take_at_most_60_percent_and_80_columns() {
    let examples = files("www/examples", ".nir").into_iter().map(|(name, text)| {
        let session = Session::of(&text, None);
        (name, lower(&session.pipeline(None).unwrap().to_string(), &text).shader)
    });
    let dumps = DUMPS.iter().map(|(name, text)| (name.clone(), read(text)));
    for (name, shader) in examples.chain(dumps) {
        let (plain, mesa) = (print_plain(&shader), print(&shader).text);
        assert!(plain.len() * 10 <= mesa.len() * 6, "{name}: {} of {}", plain.len(), mesa.len());
        assert!(plain.lines().all(|line| line.chars().count() <= 80), "{name}");
    }
}

#[test]
fn what_is_folded_away_comes_back_where_it_changes() {
    let load = |header: &str, size: &str, access: &str| {
        let code =
            format!("32 %0 = load_const (0)\n{size} %1 = @load_ssbo (%0, %0) (access={access})");
        shader(header, &code)
    };
    assert_eq!(
        changed_lines(&load("", "32", "none"), &load("shared_size: 4", "32", "volatile")),
        [
            "~ %1 = @load_ssbo (0, 0) access=none",
            "+ shared_size: 4",
            "~ %1 = @load_ssbo (0, 0) access=volatile"
        ]
    );
    assert_eq!(
        changed_lines(&load("", "32", "none"), &load("", "16", "none")),
        ["~ %1 = @load_ssbo (0, 0) : 32", "~ %1 = @load_ssbo (0, 0) : 16"]
    );
}

#[test]
fn equal_constants_are_told_apart_where_one_takes_the_place_of_the_other() {
    let code = "32 %0 = load_const (2)\n32 %1 = load_const (2)\n32 %2 = @load_ssbo (%0, %1)";
    let Comparison { before, after, .. } = comparison(&shader("", code), "opt_cse");
    assert_has(&before.plain.unwrap(), &["%1 = load_const 2", "@load_ssbo (2, %1 (2))"]);
    assert_has(&after.plain.unwrap(), &["@load_ssbo (2, %0 (2))"]);
}

/// A change may be folded away only if a line on view shows it, or if it follows from the control flow.
fn assert_hides_nothing(diff: &LineDiff, shaders: [&Shader; 2]) {
    for (side, shader) in [&diff.before, &diff.after].into_iter().zip(shaders) {
        let lines = 0..side.changes.len();
        let shown = lines.clone().filter(|&line| is_shown_change(side, line));
        let users: Vec<_> = shown.filter_map(|line| side.node_at(line)).collect();
        for line in lines.filter(|&line| side.changes[line] != Change::Same && side.is_folded(line))
        {
            let text = side.listing.line(line).trim();
            let is_used =
                |id| users.iter().any(|&user| shader[user].srcs.iter().any(|it| it.value == id));
            let comes_or_goes = matches!(side.changes[line], Change::Added | Change::Removed);
            let is_frame = text.contains("block b")
                || text.starts_with("// succs:")
                || ["", "}", "} else {", "} continue {"].contains(&text);
            assert!(
                side.node_at(line).map_or(is_frame, |id| comes_or_goes && is_used(id)),
                "{text}"
            );
        }
    }
    for (new, &partner) in diff.after.partners.iter().enumerate() {
        let Some(old) = partner else { continue };
        assert_eq!(diff.before.is_folded(old), diff.after.is_folded(new));
        if diff.after.changes[new] == Change::Changed {
            let [was, is] = [(&diff.before, old), (&diff.after, new)].map(|(side, line)| {
                (side.line(line).trim(), side.highlights.iter().any(|(own, _)| *own == line))
            });
            let in_mesa = [diff.before.listing.line(old), diff.after.listing.line(new)];
            assert!(was.0 != is.0 || was.1 && is.1, "{in_mesa:?} both read {}", is.0);
        }
    }
}

fn assert_passes_hide_nothing(text: &str) {
    let (original, pipeline) =
        (read(text), format!("{ALL_PASSES}, opt_sink, opt_licm, divergence_analysis"));
    let mut shader = original.clone();
    for step in pipeline.parse::<Pipeline>().unwrap().0 {
        let before = shader.clone();
        if step.run(&mut shader).has_changes() {
            assert_hides_nothing(
                &plain_diff(&before, &shader, Matching::by_id(&before)),
                [&before, &shader],
            );
        }
    }
    for matching in [Matching::by_id(&original), Matching::by_structure(&original, &shader)] {
        assert_hides_nothing(&plain_diff(&original, &shader, matching), [&original, &shader]);
    }
}

#[test]
fn no_change_of_a_pass_in_an_example_is_hidden() {
    for (_, text) in
        [files("www/examples", ".nir"), files("tests/data/passes", ".before.nir")].concat()
    {
        assert_passes_hide_nothing(&text);
    }
}

const OTHER_WORDS: [&str; 12] =
    ["0", "1", "4", "16", "64", "none", "true", "x", "xy", "volatile", "float16", "global"];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(24),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_change_of_a_pass_is_hidden(choices in proptest::collection::vec(any::<u32>(), 0..60)) {
        assert_passes_hide_nothing(&generate::shader(&choices));
    }

    #[test]
    fn no_changed_word_of_a_dump_is_hidden(
        dump in any::<Index>(),
        edits in proptest::collection::vec(any::<(Index, Index)>(), 8),
    ) {
        let before = read(&dump.get(&DUMPS).1);
        let printed = print(&before).text;
        let words: Vec<_> = printed.split_inclusive([' ', '=', ',', '(', ')', '\n']).collect();
        for (place, other) in edits {
            let (place, mut edited) = (place.index(words.len()), words.clone());
            let word = [other.get(&OTHER_WORDS), &words[place][words[place].len() - 1..]].concat();
            edited[place] = &word;
            let reading = text::read(&edited.concat());
            if reading.can_be_shown() {
                let after = &reading.shader;
                let diff = plain_diff(&before, after, Matching::by_structure(&before, after));
                assert_hides_nothing(&diff, [&before, after]);
            }
        }
    }
}

#[test]
fn reasons_are_captions_on_groups_of_lines() {
    let Comparison { before, after, .. } = comparison(PRINTF, "lower_printf");
    let lines: Vec<_> = after.plain.as_ref().unwrap().lines().collect();
    let captioned = |start: &str| {
        let (line, _) = after.captions.iter().find(|(_, text)| text.starts_with(start)).unwrap();
        lines[*line].trim()
    };
    assert_eq!(captioned("reserve 12 bytes"), "%12 = @deref_atomic iadd (%10, 12)");
    assert_eq!(captioned("does it fit?"), "%14 = ult %12, 1048560");
    assert_has(captioned("write the record"), &["i2i64 %12"]);
    assert_has(&before.captions[0].1, &["replaced by code that appends a record"]);
    assert_has(lines[after.first_change.unwrap()], &["@load_printf_buffer_address"]);
}

#[test]
fn a_removed_instruction_stands_beside_its_own_expansion() {
    let Comparison { before, after, aligned, .. } =
        comparison(include_str!("../../www/examples/3-frexp.nir"), "lower_frexp");
    let [old, new] = [&before, &after].map(|pane| pane.text.lines().collect::<Vec<_>>());
    let beside = |op: &str| {
        let line = old.iter().position(|line| line.contains(op)).unwrap();
        let ends = aligned.windows(2).rfind(|it| it[0].0 + it[0].2 == line).unwrap();
        assert_eq!(ends[1].0, line + 1, "{op} is alone on its side");
        new[ends[0].1 + ends[0].2..ends[1].1].join("\n")
    };
    let (significand, exponent) = (beside("frexp_sig"), beside("frexp_exp"));
    assert!(significand.contains("0x807fffff") && !significand.contains("ushr"));
    assert!(exponent.contains("ushr") && !exponent.contains("0x807fffff"));
}

#[test]
fn an_option_that_changes_a_constant_marks_its_use() {
    let steps = |pipeline: &str| StepSetting::list(&pipeline.parse().unwrap());
    let request = Request {
        steps: steps("lower_printf(max_buffer_size=64)"),
        previous_steps: Some(steps("lower_printf")),
        view: View { form: Some(TextForm::Plain), ..View::default() },
    };
    let comparison = Session::of(PRINTF, None).answer(&request).comparison.unwrap();
    let lines: Vec<_> = comparison.after.plain.as_ref().unwrap().lines().collect();
    let touched: Vec<_> =
        comparison.option_effect.unwrap().lines.iter().map(|&it| lines[it]).collect();
    assert_eq!(touched, ["%14 = ult %12, 48"]);
}

#[test]
fn a_link_keeps_the_form() {
    for form in [None, Some(TextForm::Mesa), Some(TextForm::Plain)] {
        let work = Work {
            input: PRINTF.into(),
            view: View { form, ..View::default() },
            ..Work::default()
        };
        assert_eq!(open_link(&work.link("").unwrap()).unwrap().work.view.form, form);
    }
}

#[test]
fn the_command_line_prints_it_alone_or_as_a_diff() {
    let printed = nirlab(&["opt", "-", "--plain"], PRINTF).out;
    assert_has(&printed, &["\n%12 = @deref_atomic iadd (%10, 12)\n%14 = ult %12, 1048560\n"]);
    let diff = nirlab(&["opt", "-", "--plain", "--diff"], PRINTF).out;
    assert_has(&diff, &["\n-%6 = @printf (1, &args)\n+%7 = @load_printf_buffer_address : 64\n"]);
}
