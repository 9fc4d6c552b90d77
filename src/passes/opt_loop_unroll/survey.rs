//! The parts of each loop that matter for unrolling it.

use super::trip_count::Round;
use crate::ir::*;
use crate::passes::common::is_loop;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Loop {
    pub id: InstrId,
    /// Its place among the function's items.
    pub items: Range<usize>,
    /// In instructions.
    pub size: usize,
    /// Whether any path leads into a second round.
    pub repeats: bool,
    pub carried: Vec<Carried>,
    /// The ALU instructions that stand in no inner `if` or loop, and the phis after those `if`s.
    pub arithmetic: Vec<InstrId>,
    /// For each of those phis, the condition and what each arm gives. `a && b` may be one.
    pub choices: FxHashMap<InstrId, [InstrId; 3]>,
    /// The `if`s that every round gets to, with the arm that ends in a `break`.
    pub exits: Vec<(InstrId, Arm)>,
    pub has_continue_construct: bool,
    pub has_early_continue: bool,
    pub final_continue: Option<InstrId>,
    /// Whether an exit is the last thing in it, as in a `do … while`.
    tests_last: bool,
}

/// A value that one round hands to the next.
pub struct Carried {
    pub phi: InstrId,
    pub initial: Src,
    pub next: Src,
}

impl Loop {
    /// The last of the rounds counts only if it gets through the whole body.
    pub fn trip_count(&self, rounds: &[Round]) -> usize {
        let last_test = rounds.last().and_then(|round| round.last());
        rounds.len() - usize::from(!self.tests_last || last_test != self.exits.last())
    }
}

/// In the order in which they end, so that an inner loop comes before the one around it.
pub fn loops_of(shader: &Shader, body: &Body) -> Vec<Loop> {
    let cfg = FlowGraph::of(shader, body);
    let tree = DominatorTree::of(&cfg.predecessors);
    // The loops around this place, each with the `if`s that are open in it.
    let mut open: Vec<(Loop, Vec<(InstrId, Arm)>)> = Vec::new();
    let (mut loops, mut blocks, mut first_arm_ends) = (Vec::new(), 0, FxHashMap::default());
    for (position, &item) in body.items.iter().enumerate() {
        match (item, open.last_mut()) {
            (Item::Block(_), _) => blocks += 1,
            (Item::Open(id), _) if is_loop(&shader[id]) => {
                let is_way_back = |&from: &usize| from >= blocks && tree.parents[from].is_some();
                let phis = shader.leading_phis(&body.items[position + 1..]);
                let the_loop = Loop {
                    id,
                    items: position..position,
                    size: 0,
                    repeats: cfg.predecessors[blocks].iter().any(is_way_back),
                    carried: phis
                        .filter_map(|phi| carried(shader, phi, cfg.blocks[blocks - 1]))
                        .collect(),
                    arithmetic: Vec::new(),
                    choices: FxHashMap::default(),
                    exits: Vec::new(),
                    has_continue_construct: false,
                    has_early_continue: false,
                    final_continue: None,
                    tests_last: false,
                };
                open.push((the_loop, Vec::new()));
            }
            (Item::Open(id), Some((_, ifs))) => ifs.push((id, Arm::First)),
            (Item::Else(id), Some((the_loop, ifs))) => match ifs.last_mut() {
                Some((_, arm)) => {
                    *arm = Arm::Second;
                    first_arm_ends.insert(id, cfg.blocks[blocks - 1]);
                }
                None => the_loop.has_continue_construct = true,
            },
            (Item::Instr(id), Some((the_loop, ifs))) => note(shader, id, the_loop, ifs),
            (Item::Close(id), Some((the_loop, ifs))) if !ifs.is_empty() => {
                ifs.pop();
                for phi in
                    shader.leading_phis(&body.items[position + 1..]).filter(|_| ifs.is_empty())
                {
                    if let Some([first, second]) =
                        first_arm_ends.get(&id).and_then(|&end| sides(shader, phi, end))
                    {
                        the_loop.arithmetic.push(phi);
                        the_loop
                            .choices
                            .insert(phi, [shader[id].srcs[0], first, second].map(|src| src.value));
                    }
                }
            }
            (Item::Close(_), _) => {
                let Some((mut the_loop, _)) = open.pop() else { continue };
                the_loop.items.end = position;
                if let Some((outer, _)) = open.last_mut() {
                    outer.size += the_loop.size;
                }
                loops.push(the_loop);
            }
            _ => {}
        }
    }
    loops
}

fn carried(shader: &Shader, phi: InstrId, entry: BlockId) -> Option<Carried> {
    sides(shader, phi, entry).map(|[initial, next]| Carried { phi, initial, next })
}

/// What a phi gets from this block, and what from another.
fn sides(shader: &Shader, phi: InstrId, first: BlockId) -> Option<[Src; 2]> {
    let from =
        |is_first: bool| shader[phi].incoming().find(|&(block, _)| (block == first) == is_first);
    Some([from(true)?.1, from(false)?.1])
}

fn note(shader: &Shader, id: InstrId, the_loop: &mut Loop, ifs: &[(InstrId, Arm)]) {
    the_loop.size += 1;
    the_loop.tests_last &= matches!(shader[id].kind, Kind::Jump(_));
    // A `continue` skips the tests between it and the continue construct.
    let is_in_every_round = !the_loop.has_early_continue || the_loop.has_continue_construct;
    match (&shader[id].kind, ifs) {
        (Kind::Alu(..), []) => the_loop.arithmetic.push(id),
        (Kind::Jump(Jump::Break), &[exit]) if is_in_every_round => {
            the_loop.exits.push(exit);
            the_loop.tests_last = true;
        }
        (Kind::Jump(Jump::Continue), []) => the_loop.final_continue = Some(id),
        (Kind::Jump(Jump::Continue), _) => the_loop.has_early_continue = true,
        _ => {}
    }
}
