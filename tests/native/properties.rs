//! Seeded, so that a failure can be repeated. `PROPTEST_CASES` runs more of them.

use crate::support::meaning::meaning;
use crate::support::*;
use nirlab::diff::LineDiff;
use nirlab::passes::PASSES;
use nirlab::playground::{Request, Session, StepSetting};
use nirlab::reproducer::View;
use nirlab::text::{Severity, TextForm, print};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use std::sync::LazyLock;

static SAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let samples = [
        ("tests/data/dumps", ".nir"),
        ("tests/data/passes", ".before.nir"),
        ("tests/data/pastes", ".txt"),
    ];
    samples
        .into_iter()
        .flat_map(|(folder, ending)| files(folder, ending))
        .map(|(_, text)| text)
        .collect()
});

const SPLINTERS: [&str; 28] = [
    "",
    "",
    "\n",
    " ",
    "%",
    "(",
    ")",
    "{",
    "}",
    ",",
    ".w",
    "[",
    "é",
    "\u{a0}",
    "\x1b[",
    "\\n",
    "/*",
    "//",
    "-",
    "0",
    "16",
    "x3",
    "4000000000",
    "99999999999999999999",
    "\n...\n",
    "\n} else {\n",
    "r0",
    "ssa_1",
];

fn mutate(text: &mut String, (kind, place, other): (u8, Index, Index)) {
    if kind < 2 {
        let start = text.floor_char_boundary(place.index(text.len() + 1));
        let end = text.floor_char_boundary(start + usize::from(kind) * other.index(9));
        return text.replace_range(start..end, other.get::<&str>(&SPLINTERS));
    }
    let mut pieces: Vec<_> =
        text.split_inclusive(if kind < 5 { '\n' } else { ' ' }).chain([""]).collect();
    let (a, b) = (place.index(pieces.len()), other.index(pieces.len()));
    match kind % 3 {
        0 => pieces[a] = "",
        1 => pieces[a] = pieces[b],
        _ => pieces.swap(a, b),
    }
    *text = pieces.concat();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn print_then_read_is_the_identity(choices in vec(any::<u32>(), 0..300)) {
        let original = read(&generate::shader(&choices));
        let printed = print(&original).text;
        let again = read(&printed);
        prop_assert_eq!(meaning(&again), meaning(&original));
        prop_assert!(LineDiff::of_dumps(&original, &again).is_empty());
        prop_assert_eq!(print(&again).text, printed);
    }

    #[test]
    fn passes_in_any_order_leave_a_shader_that_reads(choices in vec(any::<u32>(), 0..300), order in vec(any::<Index>(), 1..8)) {
        let names: Vec<_> = order.iter().map(|index| index.get(PASSES).name).collect();
        let lowered = lower(&names.join(","), &generate::shader(&choices));
        let printed = print(&lowered.shader).text;
        prop_assert_eq!(reprint(&printed), printed);
    }

    #[test]
    fn what_is_shared_of_a_mutated_paste_is_the_same_shader(samples in vec((any::<Index>(), vec((0..8_u8, any::<Index>(), any::<Index>()), 1..5)), 16)) {
        for (sample, mutations) in samples {
            let mut text = sample.get(&SAMPLES).clone();
            mutations.into_iter().for_each(|mutation| mutate(&mut text, mutation));
            let mut session = Session::new(|| 0.0);
            session.load(text.clone(), |_| {});
            let (reading, shared) = (session.read(0), session.shared_part(View::default()));
            if !reading.has_errors() {
                let shared = shared.unwrap().0;
                prop_assert_eq!(reprint(&shared), print(&reading.shader).text, "{}\nfrom\n{}", shared, text);
            }
        }
    }

    #[test]
    fn no_mutation_panics_or_trips_a_pass(samples in vec((any::<Index>(), vec((0..8_u8, any::<Index>(), any::<Index>()), 1..5)), 16)) {
        for (sample, mutations) in samples {
            let mut text = sample.get(&SAMPLES).clone();
            mutations.into_iter().for_each(|mutation| mutate(&mut text, mutation));
            let mut session = Session::new(|| 0.0);
            session.load(format!("{text}\n// dump:\n{}", sample.get(&SAMPLES)), |_| {});
            let view = View { form: Some(*sample.get(&[TextForm::Mesa, TextForm::Plain])), ..View::default() };
            let answer = session.answer(&Request { view, steps: StepSetting::list(&format!("opt_dead_cf, {ALL_PASSES}, cleanup").parse().unwrap()), ..Request::default() });
            let is_broken = answer.problems.iter().any(|problem| problem.severity == Severity::Error);
            prop_assert!(answer.comparison.is_some() != is_broken, "{:?} from\n{text}", answer.steps.iter().flat_map(|step| &step.problems).last());
            session.explain(true, sample.index(60));
            session.answer(&Request { view: View { against: Some(1), form: Some(TextForm::Plain), ..view }, ..Request::default() });
        }
    }
}
