//! Rewrites a program for a picture, in which nobody watches the single steps.
//!
//! A front end's code consists mostly of calls, variables and moves. Where each of those leads is the same for
//! every pixel, so it is worked out here, once. What is left is one routine for the same machine.
//!
//! | Step | Does |
//! | --- | --- |
//! | `trace` | Walks through all calls, and notes each word that is computed in a `graph`. `variables`, `arithmetic` and `branches` help it |
//! | `simplify` | Computes nothing twice, and nothing in vain. What all pixels share moves to a prologue |
//! | `counting` | Finds the loops that are sure to end, and `unrolling` picks some of those for a second trace |
//! | `allocate` | Gives each value a row. Rows are used again, so that they stay in the processor's cache |
//! | `emit` | Writes the routine |
//!
//! No pass is used, so a picture can still show a pass at fault. Runs and checks keep a step for each
//! instruction, since they trace, doubt and count those. Tests hold the two forms to the same bits.

mod allocate;
mod arithmetic;
mod branches;
mod counting;
mod emit;
mod graph;
mod simplify;
mod trace;
mod tracer;
mod unrolling;
mod variables;

use super::memory_map::MemoryMap;
use super::routine::Routine;
use crate::ir::InstrId;

/// `routines` must keep all their variables in memory. `None` if the code is too large, calls itself, or does
/// more with a variable's address than to load and store whole words. It then has to run as it is.
pub fn streamline(
    routines: &[Routine],
    entry: usize,
    memory: &MemoryMap,
    probed: Option<InstrId>,
) -> Option<Routine> {
    let graph_with = |unrolled: &_| {
        let mut graph = trace::trace(routines, entry, memory, probed, unrolled)?;
        simplify::share_values(&mut graph);
        simplify::drop_unused(&mut graph);
        Some(graph)
    };
    // Only a first graph tells how large each loop is, and how many rounds it takes.
    let mut graph = graph_with(&Default::default())?;
    let unrolled = unrolling::loops_to_unroll(&graph);
    if !unrolled.is_empty() {
        graph = graph_with(&unrolled).unwrap_or(graph);
    }
    let open_loops = counting::open_loops(&graph);
    simplify::move_phis_to_edges(&mut graph);
    simplify::skip_empty_blocks(&mut graph);
    let allocation = allocate::allocate(&graph);
    Some(emit::emit(&graph, &allocation, &open_loops))
}
