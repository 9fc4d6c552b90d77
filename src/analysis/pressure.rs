//! The most values that are live at once. A value is live where a path leads on to a use of it, and so
//! needs a register there. Constants, undefined values and derefs need none.

use super::Structure;
use crate::ir::{Body, InstrId, IntrinsicOp, Kind, Shader};
use rustc_hash::FxHashMap;

/// The blocks that all values of a function may be followed through. That can be quadratic.
const MOST_VISITS: usize = 5_000_000;

/// A block's number, and a position among the function's items.
type Place = (usize, usize);

/// Of the function that has the most. `None` if they are too many to count.
pub fn peak_live_values(shader: &Shader) -> Option<usize> {
    shader.bodies().try_fold(0, |most, body| Some(peak_in(shader, body)?.max(most)))
}

#[derive(Default)]
struct Life {
    /// Missing for a value from outside a fragment.
    definition: Option<Place>,
    uses: Vec<Place>,
}

fn peak_in(shader: &Shader, body: &Body) -> Option<usize> {
    let structure = Structure::of(shader, body);
    // How the count changes after each item.
    let mut changes = vec![0_isize; body.items.len() + 1];
    let (mut registers, mut visits) = (0, 0);
    for (id, Life { definition, uses }) in lives(shader, body, &structure) {
        let value = &shader[id];
        if value.intrinsic_op() == Some(IntrinsicOp::DeclReg) {
            registers += 1;
            continue;
        }
        if !value.constants().is_empty() || value.kind == Kind::Undef || value.deref().is_some() {
            continue;
        }
        // Backwards from each use to the definition: for each block, how far into it the value lives.
        let (mut ends, mut pending) = (FxHashMap::default(), uses);
        while let Some((block, position)) = pending.pop() {
            visits += 1;
            let is_first_visit = !ends.contains_key(&block);
            let end = ends.entry(block).or_insert(position);
            *end = position.max(*end);
            if is_first_visit && definition.is_none_or(|(home, _)| home != block) {
                let earlier = structure.predecessors[block].iter();
                pending.extend(earlier.map(|&from| (from, structure.blocks[from].items.end)));
            }
        }
        if visits > MOST_VISITS {
            return None;
        }
        for (block, end) in ends {
            let label = structure.blocks[block].items.start - 1;
            let start = definition.filter(|&(home, _)| home == block).map_or(label, |(_, at)| at);
            changes[start.min(end)] += 1;
            changes[end] -= 1;
        }
    }
    let (mut live, mut most) = (0, 0);
    for change in changes {
        live += change;
        most = most.max(live);
    }
    // What a declared register holds counts throughout.
    Some(most.unsigned_abs() + registers)
}

fn lives(shader: &Shader, body: &Body, structure: &Structure) -> FxHashMap<InstrId, Life> {
    let mut lives: FxHashMap<InstrId, Life> = FxHashMap::default();
    for (number, block) in structure.blocks.iter().enumerate() {
        // The `if` that ends a block reads its condition there.
        for position in block.items.start..body.items.len().min(block.items.end + 1) {
            let Some(id) = body.items[position].node() else { continue };
            lives.entry(id).or_default().definition = Some((number, position));
            if !shader[id].is_phi() {
                for src in &shader[id].srcs {
                    lives.entry(src.value).or_default().uses.push((number, position));
                }
            }
            // A phi reads each operand at the end of the block that it comes from.
            for (from, src) in shader[id].incoming() {
                let place =
                    structure.number_of(from).map(|it| (it, structure.blocks[it].items.end));
                lives.entry(src.value).or_default().uses.extend(place);
            }
        }
    }
    lives
}
