//! The clean-up passes together, on real dumps.

use crate::support::*;
use nirlab::passes::Step;

#[test]
fn no_more_instructions_remain_than_mesa_leaves() {
    for (name, before) in files("tests/data/cleanup", ".before.nir") {
        let mesa = read(&std::fs::read_to_string(name.replace(".before.", ".after.")).unwrap());
        let ours = lower("lower_vars_to_ssa, cleanup", &before).shader;
        assert!(ours.instruction_count() <= mesa.instruction_count(), "{name}");
    }
}

#[test]
fn a_printf_of_floats_has_no_double_left() {
    let pipeline = "lower_printf(treat_doubles_as_floats=true), lower_vars_to_ssa, cleanup";
    let has_double =
        |text: &str| ["f2f64", "double", "dvec", "f2f32"].iter().any(|word| text.contains(word));
    let dumps = files("tests/data/dumps", ".nir").into_iter().filter(|(name, _)| {
        ["printf-double", "printf-vector"].iter().any(|kind| name.contains(kind))
            && !name.contains("late")
    });
    let with_doubles: Vec<_> = dumps.filter(|(_, dump)| has_double(dump)).collect();
    assert!(with_doubles.len() >= 4);
    for (name, dump) in with_doubles {
        assert!(!has_double(&lower(pipeline, &dump).text), "{name}");
        assert!(has_double(&lower(&pipeline.replace("true", "false"), &dump).text), "{name}");
    }
}

#[test]
fn cleanup_leaves_nothing_for_a_second_one() {
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let once = nirlab::text::print(&lower("lower_vars_to_ssa, cleanup", &dump).shader).text;
        assert_eq!(lower("cleanup", &once).remarks, "", "{name}");
    }
}

#[test]
fn cleanup_records_its_rounds() {
    let mut shader = read(include_str!("../../../www/examples/14-cleanup.nir"));
    let journal = Step::named("cleanup").unwrap().run(&mut shader);
    assert_eq!(
        ops(&shader),
        ["load_const", "load_const", "load_ssbo", "iadd", "imul", "store_ssbo"]
    );
    let parts: Vec<_> = journal.parts.iter().map(|part| (part.round, part.pass)).collect();
    assert_eq!(parts[..2], [(1, "opt_constant_folding"), (1, "opt_dead_cf")]);
    assert!(parts.contains(&(2, "opt_algebraic")));
    assert_eq!(journal.parts.last().unwrap().stamps.end, journal.stamps.len());
}
