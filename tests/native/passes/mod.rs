//! Mesa's before and after pairs, the files in `tests/passes`, and sweeps over values and shaders.

mod algebraic;
mod buffers;
mod cleanup;
mod divergence;
mod files;
mod frexp;
mod integers;
mod limits;
mod loops;
pub mod orders;
pub mod programs;
pub mod promises;
mod registers;

use crate::support::meaning::meanings;
use crate::support::*;
use nirlab::passes::{PASSES, Step};

fn own_pipeline(text: &str) -> &str {
    let pipeline = text.lines().next().and_then(|line| line.strip_prefix("// passes: "));
    pipeline.unwrap_or_else(|| panic!("the first line must be `// passes: …` in\n{text}"))
}

/// The indices that the pairs leave at 0 or `none`, and that nirlab fills in: a range with the size of the
/// variable, and the others from the access that is guarded. `tests/passes` holds nirlab to its values.
const UNSET: [(&str, &str); 6] = [
    ("load_input", "range"),
    ("load_uniform", "range"),
    ("store_output", "range"),
    ("image_size", "format"),
    ("image_size", "access"),
    ("image_size", "range_base"),
];

#[test]
fn every_pair_holds_the_same_lowering() {
    for (name, before) in files("tests/data/passes", ".before.nir") {
        let after = read(&std::fs::read_to_string(name.replace(".before.", ".after.")).unwrap());
        let (untouched, expected) = meanings(&read(&before), &after, &UNSET);
        assert_ne!(untouched, expected, "{name}");
        let lowered = lower(own_pipeline(&before), &before);
        let (found, expected) = meanings(&lowered.shader, &after, &UNSET);
        assert_eq!(found, expected, "{name}");
        assert_eq!(lowered.warnings, "", "{name}");
    }
}

#[test]
fn every_pass_has_an_example_in_which_it_explains_each_change() {
    let examples = files("www/examples", ".nir");
    for pass in PASSES {
        let (name, example) =
            examples.iter().find(|(_, text)| own_pipeline(text).starts_with(pass.name)).unwrap();
        assert_eq!(nirlab::text::read(example).diagnostics, [], "{name}");
        // What rules apply to depends on them.
        assert!((pass.applies)(&read(example)) || pass.name == "apply_rules", "{name}");
        let lowered = lower(own_pipeline(example), example);
        assert_eq!(lowered.warnings, "", "{name}");
        assert!(
            !lowered.remarks.is_empty() && !lowered.remarks.lines().any(str::is_empty),
            "{name}"
        );
    }
}

#[test]
fn a_pass_with_nothing_to_do_changes_nothing() {
    let text = shader("", "@barrier");
    for pass in PASSES {
        let mut shader = read(&text);
        assert!(
            !(pass.applies)(&shader) && Step::new(pass).run(&mut shader).stamps.is_empty(),
            "{}",
            pass.name
        );
        assert_eq!(nirlab::text::print(&shader).text, reprint(&text));
    }
}

#[test]
fn a_pass_applies_wherever_it_changes_something() {
    for (name, text) in [files("tests/passes", ".nir"), files("tests/data/runs", ".nir")].concat() {
        let shader = read(&text);
        for pass in PASSES.iter().filter(|pass| !(pass.applies)(&shader)) {
            let mut after = shader.clone();
            let stamps = Step::new(pass).run(&mut after).stamps;
            // lower_io hands out locations even if it has no access to lower.
            let only_locations = pass.name == "lower_io" && ops(&after) == ops(&shader);
            assert!(stamps.is_empty() || only_locations, "{} changes {name}", pass.name);
        }
    }
}
