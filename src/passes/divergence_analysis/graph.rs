//! How divergence spreads: through operands, and through control flow.

use super::sources::{Nature, nature};
use crate::ir::*;
use crate::passes::common::is_loop;
use rustc_hash::FxHashMap;
use std::collections::{VecDeque, hash_map::Entry};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Lanes may disagree on this value, or on this `if`'s condition.
    Differs(InstrId),
    /// They may disagree at this `if`, or at one between it and the innermost loop.
    Splits(InstrId),
    /// They may leave this loop at different times.
    Breaks(InstrId),
    /// Only some may take a `continue` of this loop.
    Continues(InstrId),
}

/// The fact that another follows from. A source has none.
pub type Cause = Option<Fact>;
pub type Facts = FxHashMap<Fact, Cause>;

/// What follows from each cause.
#[derive(Default)]
struct Graph(FxHashMap<Cause, Vec<Fact>>);

pub fn solve(shader: &Shader, body: &Body) -> Facts {
    let mut graph = Graph::default();
    graph.add_control_flow(shader, body);
    graph.add_data_flow(shader, body);
    let (mut facts, mut waiting) = (Facts::default(), VecDeque::from([None]));
    while let Some(cause) = waiting.pop_front() {
        for fact in graph.0.remove(&cause).unwrap_or_default() {
            if let Entry::Vacant(entry) = facts.entry(fact) {
                entry.insert(cause);
                waiting.push_back(Some(fact));
            }
        }
    }
    facts
}

impl Graph {
    fn add(&mut self, cause: Fact, effect: Fact) {
        self.0.entry(Some(cause)).or_default().push(effect);
    }

    fn add_control_flow(&mut self, shader: &Shader, body: &Body) {
        let (mut open, mut loops) = (Vec::new(), Vec::new());
        for (position, &item) in body.items.iter().enumerate() {
            let branch = open.last().copied().filter(|&id| !is_loop(&shader[id]));
            let following = &body.items[position + 1..];
            match item {
                Item::Open(id) if is_loop(&shader[id]) => {
                    self.add_meeting(shader, following, Fact::Continues(id), 2);
                    // Those that did not continue may break alone.
                    self.add(Fact::Continues(id), Fact::Breaks(id));
                    open.push(id);
                    loops.push(id);
                }
                Item::Open(id) => {
                    self.add(Fact::Differs(id), Fact::Splits(id));
                    branch
                        .into_iter()
                        .for_each(|outer| self.add(Fact::Splits(outer), Fact::Splits(id)));
                    open.push(id);
                }
                Item::Else(id) if branch.is_none() => {
                    self.add_meeting(shader, following, Fact::Continues(id), 1)
                }
                Item::Close(id) => {
                    let is_loop = loops.pop_if(|innermost| *innermost == id).is_some();
                    self.add_meeting(
                        shader,
                        following,
                        if is_loop { Fact::Breaks(id) } else { Fact::Differs(id) },
                        1,
                    );
                    open.pop();
                }
                Item::Instr(id) => match (&shader[id].kind, branch, loops.last()) {
                    (Kind::Jump(Jump::Break), Some(branch), Some(&it)) => {
                        self.add(Fact::Splits(branch), Fact::Breaks(it))
                    }
                    (Kind::Jump(Jump::Continue), Some(branch), Some(&it)) => {
                        self.add(Fact::Splits(branch), Fact::Continues(it))
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }

    /// Lanes that parted meet at these items. That matters to a phi with more paths than they can share.
    fn add_meeting(&mut self, shader: &Shader, items: &[Item], parting: Fact, shared_paths: usize) {
        for phi in shader.leading_phis(items).filter(|&phi| shader[phi].srcs.len() > shared_paths) {
            self.add(parting, Fact::Differs(phi));
        }
    }

    fn add_data_flow(&mut self, shader: &Shader, body: &Body) {
        // The loop around each value and each loop, and the items that each loop spans.
        let (mut around, mut spans, mut loops) =
            (FxHashMap::default(), FxHashMap::default(), Vec::new());
        for (position, &item) in body.items.iter().enumerate() {
            around.extend(item.node().zip(loops.last().map(|&(id, _)| id)));
            match item {
                Item::Open(id) if is_loop(&shader[id]) => loops.push((id, position)),
                Item::Close(id) => {
                    spans.extend(
                        loops.pop_if(|it| it.0 == id).map(|(_, start)| (id, start..position)),
                    );
                }
                _ => {}
            }
        }
        for (position, item) in body.items.iter().enumerate() {
            let Some(id) = item.node() else { continue };
            let instr = &shader[id];
            let operands = match nature(shader, instr) {
                Nature::Divergent(_) => {
                    self.0.entry(None).or_default().push(Fact::Differs(id));
                    continue;
                }
                Nature::Convergent(_) => continue,
                Nature::Follows(operands) => operands,
            };
            for src in operands.iter().filter(|src| !shader[src.value].is_load_const()) {
                self.add(Fact::Differs(src.value), Fact::Differs(id));
                // Lanes may agree on a value in each round, and still take different rounds' out of the loop.
                let mut home = around.get(&src.value);
                while let Some(&left) = home.filter(|&it| !spans[it].contains(&position)) {
                    self.add(Fact::Breaks(left), Fact::Differs(id));
                    home = around.get(&left);
                }
            }
        }
    }
}
