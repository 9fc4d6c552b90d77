//! The analyses that the page shows: dominance, the way to a phi, live ranges and the search for constants.

use crate::passes::orders::random;
use crate::passes::programs::program;
use crate::support::*;
use nirlab::analysis::{PhiSites, Structure};
use nirlab::diff::{Change, LineDiff};
use nirlab::ir::InstrId;
use nirlab::passes::Step;
use nirlab::playground::{Graph, Request, Session, StepSetting};
use nirlab::text::print_plain;

/// b0, loop { b1, if { b2, break } else { b3 }, b4, if { b5 } else { b6 }, b7 }, b8
const LOOP: &str = "32 %0 = load_const (0)\n32 %1 = load_const (1)\n32 %2 = @load_ssbo (%0, %0)
    loop {\n32 %3 = phi %1, %8\n32 %4 = phi %2, %9\n1 %5 = ult %4, %2\nif %5 {\nbreak\n}
    1 %6 = ine %3, %1\nif %6 {\n32 %7 = iadd %3, %3\n}\n32 %8 = phi %7, %3\n32 %9 = isub %4, %8\n}
    @store_ssbo (%4, %0, %0) (wrmask=x)";

fn session(text: &str, passes: &str) -> Session {
    let mut session = Session::of(text, None);
    let steps = StepSetting::list(&passes.parse().unwrap());
    session.answer(&Request { steps, ..Request::default() });
    session
}

fn graph(text: &str) -> Graph {
    session(text, "").graphs().unwrap().before
}

#[test]
fn each_block_has_what_it_dominates_and_its_frontier() {
    let nodes = graph(&shader("", LOOP)).nodes;
    let frontiers: Vec<_> = nodes[..9].iter().map(|node| &node.frontier[..]).collect();
    assert_eq!(frontiers, [&[][..], &[1], &[], &[1], &[1], &[7], &[7], &[1], &[]]);
    assert_eq!(nodes[1].dominates, [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(
        (&nodes[2].dominates[..], &nodes[3].dominates[..]),
        (&[2, 8][..], &[3, 4, 5, 6, 7][..])
    );
}

#[test]
fn each_block_has_its_live_sets() {
    let nodes = graph(&shader("", LOOP)).nodes;
    let sets = |block: usize| {
        nodes[block].live.clone().map(|it| [it.0.join(" "), it.1.join(" ")]).unwrap()
    };
    assert_eq!(sets(0), ["", "%2"]);
    assert_eq!(sets(1), ["%2", "%2 %3 %4"]);
    assert_eq!(sets(2), ["%4", "%4"]);
    // A phi's operand is live out of its own block alone.
    assert_eq!(sets(5), ["%2 %3 %4", "%2 %4 %7"]);
    assert_eq!(sets(7), ["%2 %4", "%2 %8 %9"]);
}

#[test]
fn a_bar_runs_from_a_definition_to_the_last_use_and_shares_no_lane() {
    let listing = session(&shader("", LOOP), "").live_listing(true).unwrap();
    let bars = |name| Vec::from_iter(listing.bars.iter().filter(|bar| bar.name == name));
    let [seven] = bars("%7")[..] else { panic!("{listing:?}") };
    assert!(seven.is_born && !seven.dies && seven.rows.1 == seven.rows.0 + 1);
    // It is dead in the arm that breaks, and after the loop.
    assert_eq!((bars("%2").len(), listing.peak), (2, 4));

    for seed in 0..20 {
        let passes = [
            "lower_vars_to_ssa, cleanup",
            "lower_var_copies, lower_vars_to_ssa, allocate_registers",
        ];
        let listing =
            session(&program(&mut random(seed)), passes[seed % 2]).live_listing(true).unwrap();
        for (at, bar) in listing.bars.iter().enumerate() {
            let overlaps = |other: &&_| {
                let [a, b]: [&nirlab::playground::LiveBar; 2] = [bar, other];
                a.lane == b.lane && a.rows.0 < b.rows.1 && b.rows.0 < a.rows.1
            };
            assert!(
                !listing.bars[..at].iter().any(|other| overlaps(&other)),
                "seed {seed}: {bar:?}"
            );
        }
    }
}

#[test]
fn the_walk_to_the_phis_ends_where_the_pass_puts_them() {
    let mut phis = 0;
    for seed in 0..100 {
        let before = read(&lower("opt_dead_cf", &program(&mut random(seed))).text);
        let body = before.bodies().next().unwrap();
        let structure = Structure::of(&before, body);
        let mut after = before.clone();
        let journal = Step::named("lower_vars_to_ssa").unwrap().run(&mut after);
        let new_body = after.bodies().next().unwrap();
        let blocks = Structure::of(&after, new_body).blocks;
        for (variable, sites) in PhiSites::of_variables(&before, body, &structure) {
            let is_live = sites.live_in(&structure);
            let candidates = sites.search(&structure).into_iter().flat_map(|visit| visit.new);
            let mut expected: Vec<_> = candidates.filter(|&block| is_live[block]).collect();
            expected.sort_unstable();
            let reason = format!(
                "paths with different stores to `{}` meet here",
                before.variables[variable].name
            );
            let stamps = journal.stamps.iter().filter(|stamp| journal.remark_of(stamp) == reason);
            let stamped = format!("{:?}", Vec::from_iter(stamps));
            let is_its_own = |id: InstrId| stamped.contains(&format!("subject: Instr({id:?})"));
            let found: Vec<_> = (0..blocks.len())
                .filter(|&it| blocks[it].phis(&after, new_body).any(is_its_own))
                .collect();
            assert_eq!(found, expected, "seed {seed}, {}", before.variables[variable].name);
            phis += found.len();
        }
    }
    assert!(phis > 300, "{phis}");
}

#[test]
fn the_walk_for_constants_only_sinks_and_ends_in_what_the_pass_writes() {
    let text = shader("", LOOP);
    let walks = graph(&text).walks;
    let steps = &walks.iter().find(|walk| walk.variable.is_none()).unwrap().steps;
    let mut levels = std::collections::BTreeMap::<usize, Vec<&str>>::new();
    for (line, level) in steps.iter().flat_map(|step| &step.notes) {
        levels.entry(*line).or_default().push(level);
    }
    let histories: Vec<_> = levels.values().map(|history| history.join(" ")).collect();
    // %2 to %9
    assert_eq!(histories, ["⊤ ⊥", "⊤ 1", "⊤ ⊥", "⊤ ⊥", "⊤ false", "⊤", "⊤ 1", "⊤ ⊥"]);
    assert_eq!(steps[0].worklist, ["→ b0"]);
    assert_has(
        &steps.last().unwrap().text,
        &["3 values are still constants", "No path reaches b5"],
    );
    assert_has(&print_plain(&lower("opt_sccp, opt_dce", &text).shader), &["%9 = isub %4, 1"]);
}

#[test]
fn only_what_a_pass_has_moved_is_marked_as_moved() {
    let mut moved = 0;
    for (name, dump) in files("tests/data/dumps", ".nir") {
        let before = lower("lower_vars_to_ssa, cleanup", &dump).shader;
        for (passes, moves) in [
            ("opt_licm", true),
            ("opt_sink", true),
            ("opt_peephole_select", false),
            ("opt_dead_cf", false),
            ("lower_robust_image_access", false),
            ("convert_from_ssa", false),
        ] {
            let mut after = before.clone();
            let journal = Step::named(passes).unwrap().run(&mut after);
            let touched = format!("{:?}", journal.stamps);
            let side = LineDiff::of_passes(&before, &after).after;
            for line in (0..side.changes.len()).filter(|&line| side.changes[line] == Change::Moved)
            {
                let is_touched = |id| touched.contains(&format!("subject: Instr({id:?})"));
                assert!(
                    moves && side.node_at(line).is_some_and(is_touched),
                    "{name}, {passes}: {}",
                    side.line(line)
                );
                moved += 1;
            }
        }
    }
    assert!(moved > 50, "{moved}");
}
