//! Gives each value a row for as long as it lives, in one scan through the program.
//!
//! Blocks run in program order, except where a loop starts again. So a value lives from where it is first
//! touched to where it is last, and through the whole of each loop that it enters or leaves on the way.

use super::graph::{Graph, NodeKind, PROLOGUE, Value};
use la_arena::ArenaMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub struct Allocation {
    pub seats: ArenaMap<Value, Seat>,
    pub rows: u32,
}

#[derive(Clone, Copy)]
pub struct Seat {
    pub row: u32,
    /// Lanes that have left its loop still need their value, so it must be written only in the active ones.
    /// Any other value is written in all lanes, which is quicker.
    pub outlives_loop: bool,
}

/// A point in the program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    block: usize,
    step: usize,
}

pub fn allocate(graph: &Graph) -> Allocation {
    let touches = first_and_last_touches(graph);
    let life = |(value, &[mut start, mut end]): (Value, &[Moment; 2])| {
        let (first, last) = (start, end);
        for entered in graph.loops_around(last.block).take_while(|it| it.blocks.start > first.block)
        {
            end = Moment { block: entered.blocks.end, step: 0 };
        }
        for left in graph.loops_around(first.block).take_while(|it| it.blocks.end <= last.block) {
            start = Moment { block: left.blocks.start, step: 0 };
        }
        // The next tile needs it again.
        if graph.nodes[value].block == PROLOGUE {
            end.block = usize::MAX;
        }
        (start, end, value, start < first)
    };
    let mut lives: Vec<_> = touches.iter().map(life).collect();
    lives.sort_by_key(|&(start, ..)| start);

    let mut allocation = Allocation { seats: ArenaMap::default(), rows: 0 };
    let (mut taken, mut free) = (BinaryHeap::new(), Vec::new());
    for (start, end, value, outlives_loop) in lives {
        while let Some(&Reverse((_, row))) = taken.peek().filter(|Reverse((end, _))| *end < start) {
            taken.pop();
            free.push(row);
        }
        let row = free.pop().unwrap_or(allocation.rows);
        allocation.rows = allocation.rows.max(row + 1);
        taken.push(Reverse((end, row)));
        allocation.seats.insert(value, Seat { row, outlives_loop });
    }
    allocation
}

fn first_and_last_touches(graph: &Graph) -> ArenaMap<Value, [Moment; 2]> {
    let mut touches = ArenaMap::<Value, [Moment; 2]>::default();
    for (block, own) in graph.blocks.iter().enumerate() {
        let mut step = 0;
        let mut touch = |values: &mut dyn Iterator<Item = Value>| {
            step += 1;
            let now = Moment { block, step };
            // An op that is kept has no row. Its parts have.
            for value in values.filter(|&it| !matches!(graph.nodes[it].kind, NodeKind::Kept(_))) {
                touches.entry(value).or_insert([now; 2])[1] = now;
            }
        };
        // A result may take the row of its operand.
        for &value in &own.values {
            touch(&mut graph.nodes[value].operands.iter().copied());
            touch(&mut [value].into_iter());
        }
        // A move must not, since a later move may still read that.
        let moves = own.exits.iter().flat_map(|exit| &exit.moves);
        touch(&mut moves.flat_map(|&(phi, source)| [phi, source]));
    }
    touches
}
