use crate::support::*;
use nirlab::diff::{Change, DiffSide, LineDiff};
use nirlab::passes::Pipeline;
use nirlab::reproducer::unified;

/// Each line that is not the same, behind its mark and with its changed parts in brackets.
fn marked(side: &DiffSide) -> String {
    let line = |(index, change): (usize, &Change)| {
        let mut text = side.listing.line(index).to_owned();
        for (_, part) in side.highlights.iter().rev().filter(|(line, _)| *line == index) {
            text.replace_range(part.clone(), &format!("[{}]", &text[part.clone()]));
        }
        (change.mark() != ' ').then(|| format!("{} {text}\n", change.mark()))
    };
    squeeze(&side.changes.iter().enumerate().filter_map(line).collect::<String>())
}

fn of_passes(pipeline: &str, text: &str) -> LineDiff {
    LineDiff::of_passes(&read(text), &lower(pipeline, text).shader)
}

fn of_dumps(before: &str, after: &str) -> (String, String) {
    let diff = LineDiff::of_dumps(&read(before), &read(after));
    (marked(&diff.before), marked(&diff.after))
}

#[test]
fn a_changed_line_shows_its_changed_part() {
    assert_eq!(
        marked(&of_passes("lower_amul", "32 %2 = amul %0, %1").after),
        "~ 32 %2 = [imul24] %0, %1\n"
    );
    let diff = of_passes(
        "lower_robust_buffer_access(no_wrap=false)",
        "@store_ssbo (%0, %1 (0x1), %2) (wrmask=x)",
    );
    assert_eq!(marked(&diff.before), "~ @store_ssbo (%0, %1 (0x1), [%2]) (wrmask=x)\n");
    assert_has(&marked(&diff.after), &["~ @store_ssbo (%0, %1 (0x1), [%8]) (wrmask=x)\n"]);
}

#[test]
fn renumbered_blocks_are_no_change_and_neither_is_an_instruction_that_gets_wrapped() {
    let store = "@image_store (%1, %2, %1, %2, %1) (image_dim=1D)";
    let code = format!(
        "1 %0 = undefined\n32 %1 = undefined\n32x4 %2 = undefined\nif %0 {{\n{store}\n}}\n32 %3 = phi b1: %1, b2: %1"
    );
    let diff = of_passes("lower_robust_image_access(check_sample=false)", &shader("", &code));
    // The store's block is left empty, and so has its successors on its label's line.
    assert_eq!(marked(&diff.before), "- // succs: b3\n");
    assert_has(&diff.after.listing.text, &["phi b4: %1, b5: %1"]);
    assert_eq!((diff.counts.added, diff.counts.changed, diff.counts.moved), (4, 0, 0));
}

/// Numbers the values, and the blocks, from 9000 downward.
fn reverse_numbers(printed: &str) -> String {
    let reverse = |text: &str, sigil: &str| {
        let mut pieces = text.split(sigil);
        let start = pieces.next().unwrap().to_owned();
        pieces.fold(start, |text, piece| {
            let (digits, rest) =
                piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
            match digits.parse::<u32>() {
                Ok(number) if !rest.starts_with(char::is_alphabetic) => {
                    format!("{text}{sigil}{}{rest}", 9000 - number)
                }
                _ => format!("{text}{sigil}{piece}"),
            }
        })
    };
    reverse(&reverse(printed, "%"), " b")
}

#[test]
fn other_numbers_are_no_change() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let renumbered = reverse_numbers(&reprint(&dump));
        assert!(renumbered.contains("block b9000:"));
        assert!(LineDiff::of_dumps(&read(&dump), &read(&renumbered)).is_empty(), "{name}");
    }
}

#[test]
fn one_changed_constant_is_one_change() {
    let mut edits = 0;
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let dump = reprint(&dump);
        for (at, start) in dump.match_indices("load_const (0x0") {
            let mut edited = dump.clone();
            edited.replace_range(at + start.len() - 1..at + start.len(), "7");
            let counts = LineDiff::of_dumps(&read(&dump), &read(&edited)).counts;
            assert_eq!(
                (counts.added, counts.removed, counts.changed, counts.moved),
                (0, 0, 1, 0),
                "{name} at {at}"
            );
            edits += 1;
        }
    }
    assert!(edits > 500, "only {edits} constants were found");
}

#[test]
fn an_inserted_instruction_changes_only_its_user() {
    let before = "32 %1 = fabs %0\n32 %2 = fsqrt %1\n32 %3 = fsat %2";
    let after = "32 %1 = fabs %0\n32 %2 = fneg %1\n32 %3 = fsqrt %2\n32 %4 = fsat %3";
    assert_eq!(
        of_dumps(before, after),
        ("~ 32 %2 = fsqrt [%1]\n".into(), "+ 32 %2 = fneg %1\n~ 32 %3 = fsqrt [%2]\n".into())
    );
}

#[test]
fn look_alikes_are_told_apart_by_their_users() {
    let uses = "32 %3 = fneg %1\n32 %4 = fabs %2";
    for dead_first in [true, false] {
        let (dead, live) = ("32 %0 = undefined\n", "32 %1 = undefined\n32 %2 = undefined\n");
        let before = if dead_first { [dead, live, uses] } else { [live, dead, uses] }.concat();
        assert_eq!(
            of_dumps(&before, &[live, uses].concat()),
            ("- 32 %0 = undefined\n".into(), String::new())
        );
    }
}

#[test]
fn an_instruction_out_of_order_has_moved() {
    let (constant, chain, end) =
        ("32 %0 = load_const (1)\n", "32 %2 = fneg %1\n32 %3 = fabs %2\n", "32 %4 = iadd %0, %3");
    let moved = "m 32 %0 = load_const (0x00000001)\n";
    assert_eq!(
        of_dumps(&[constant, chain, end].concat(), &[chain, constant, end].concat()),
        (moved.into(), moved.into())
    );
}

#[test]
fn mesas_own_pairs_differ_where_the_pass_worked() {
    let (_, after) = of_dumps(
        &data("passes/amul-small-large.before.nir"),
        &data("passes/amul-small-large.after.nir"),
    );
    assert_eq!(
        after,
        "~ num_ubos: [16]\n~ num_ssbos: [16]\n~ 32 %10 = [imul24] %8, %9 (0x30)\n~ 32 %18 = [imul] %6.x, %17 (0xc)\n"
    );
}

#[test]
fn long_repetitive_code_is_matched_throughout() {
    let code = |extra: &str| {
        let unit = |n: usize| format!("32 %{n} = undefined\n{extra}@store_global (%{n}, %{n})\n");
        read(&(0..3000).map(unit).collect::<String>())
    };
    let counts = LineDiff::of_dumps(&code(""), &code("@barrier\n")).counts;
    assert_eq!((counts.added, counts.removed, counts.changed, counts.moved), (3000, 0, 0, 0));
}

/// The lines that are marked as changed although they read the same on both sides.
fn false_changes(diff: &LineDiff) -> Vec<String> {
    let is_changed = |&(_, new): &(usize, usize)| diff.after.changes[new] == Change::Changed;
    let texts = diff.aligned.iter().copied().filter(is_changed).map(|(old, new)| {
        (squeeze(diff.before.listing.line(old)), squeeze(diff.after.listing.line(new)))
    });
    texts.filter(|(old, new)| old == new).map(|(text, _)| text).collect()
}

#[test]
fn no_pass_marks_a_line_that_it_leaves_as_it_was() {
    let indexing = "32 %0 = load_const (1)\n32 %1 = deref_var &a (uniform float[4])
        32 %2 = deref_array &(*%1)[%0] (uniform float)\n32 %3 = @load_deref (%2)";
    let texts = [files("www/examples", ".nir"), files("tests/data/passes", ".before.nir")].concat();
    for (name, text) in texts.into_iter().chain([("an index".into(), indexing.into())]) {
        let mut shader = read(&text);
        for step in ALL_PASSES.parse::<Pipeline>().unwrap().0 {
            let before = shader.clone();
            mended(step.clone()).run(&mut shader);
            for diff in [LineDiff::of_passes, LineDiff::of_dumps] {
                assert_eq!(false_changes(&diff(&before, &shader)), [""; 0], "{step} on {name}");
            }
        }
    }
}

#[test]
fn code_that_is_added_behind_a_look_alike_leaves_that_alone() {
    let example = include_str!("../../www/examples/6-images.nir");
    let [plain, checked] = ["(check_sample=false)", ""]
        .map(|option| lower(&format!("lower_robust_image_access{option}"), example).text);
    let (before, after) = of_dumps(&plain, &checked);
    assert_eq!(before, "~ if [%10] {\n");
    assert_has(&after, &["+ 32 %11 = @image_samples", "+ 1 %13 = ior %10, %12\n~ if [%13] {\n"]);
}

#[test]
fn in_one_column_an_old_line_stays_out_of_a_new_arm() {
    let example = include_str!("../../www/examples/6-images.nir");
    let column = |diff: &LineDiff| {
        squeeze(&unified::lines(diff).map(|line| format!("{line}\n")).collect::<String>())
    };
    let guarded = column(&of_passes("lower_robust_image_access", example));
    let lines: Vec<_> = guarded.lines().collect();
    let old = lines.iter().position(|line| line.starts_with("- @image_store")).unwrap();
    assert!(lines[old + 1].starts_with("+ @image_store"), "{guarded}");

    let load = "32x4 %2 = @image_load (%0, %1, %0, %0) (image_dim=1D)";
    let code = format!(
        "32 %0 = undefined\n32x4 %1 = undefined\n{load}\n32 %3 = fneg %0\n@store_global (%2, %0)"
    );
    let swept = column(&of_passes("lower_robust_image_access, opt_dce", &shader("", &code)));
    assert_has(&swept, &["+ } else {", "@image_load", "\n+ }\n", "\n- 32 %3 = fneg"]);
}
