//! Picks the loops to unroll: small ones with a few rounds. With its counter a constant, much of such a loop
//! is the same for all pixels, and its arrays need no choosing.

use super::counting::rounds;
use super::graph::Graph;
use crate::ir::InstrId;
use rustc_hash::FxHashMap;

const MOST_ROUNDS: f64 = 32.0;
/// The values that one loop may come to, and those that all together may add.
const MOST_VALUES: usize = 4_000;
const MOST_GROWTH: usize = 60_000;

/// Each comes with how often it starts at most. A loop in a function must suit in all of its calls.
pub fn loops_to_unroll(graph: &Graph) -> FxHashMap<InstrId, u32> {
    let mut sizes = vec![0; graph.loops.len()];
    for block in &graph.blocks {
        if let Some(inner) = block.innermost_loop {
            sizes[inner] += 1 + block.values.len();
        }
    }
    let (mut verdicts, mut growth) = (FxHashMap::<InstrId, Option<u32>>::default(), 0);
    for (index, it) in graph.loops.iter().enumerate().rev() {
        let (size, rounds) =
            (sizes[index], rounds(graph, it).filter(|&rounds| rounds <= MOST_ROUNDS));
        let rounds = rounds.map(|rounds| rounds as u32).filter(|&rounds| {
            let unrolled = size * rounds as usize;
            unrolled <= MOST_VALUES && growth + unrolled <= MOST_GROWTH
        });
        let added = size * rounds.unwrap_or(0) as usize;
        growth += added;
        if let Some(parent) = it.parent {
            sizes[parent] += size.max(added);
        }
        let verdict = verdicts.entry(it.id).or_insert(rounds);
        *verdict = verdict.zip(rounds).map(|(other, own)| other.max(own));
    }
    verdicts.into_iter().filter_map(|(id, rounds)| Some((id, rounds? + 1))).collect()
}
