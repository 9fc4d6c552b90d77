//! Finds the `if`s and loops that can go whatever their conditions are.

use crate::ir::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needless {
    /// Nothing in it has an effect, and nothing outside it uses its values.
    Unused,
    /// A loop whose only jump is the `break` at its end.
    RunsOnce,
}

/// The first and last position in the function that some code matters to.
#[derive(Clone, Copy)]
struct Reach(usize, usize);

impl Reach {
    const NOTHING: Self = Self(usize::MAX, 0);
    const EVERYTHING: Self = Self(0, usize::MAX);

    fn add(&mut self, other: Self) {
        *self = Self(self.0.min(other.0), self.1.max(other.1));
    }
}

struct Construct {
    start: usize,
    reach: Reach,
}

#[derive(Default)]
struct Loop {
    start: usize,
    breaks: usize,
    can_continue: bool,
}

pub fn find(shader: &Shader, body: &Body) -> Vec<(InstrId, Needless)> {
    let (items, uses, mut needless) = (&body.items, uses(shader, body), Vec::new());
    let kind_at = |position: usize| items.get(position)?.node().map(|id| &shader[id].kind);
    let (mut open, mut loops) = (Vec::<Construct>::new(), Vec::<Loop>::new());
    for (position, item) in items.iter().enumerate() {
        let mut reach = Reach::NOTHING;
        match *item {
            Item::Open(id) => {
                open.push(Construct { start: position, reach });
                if shader[id].kind != Kind::If {
                    loops.push(Loop { start: position, ..Loop::default() });
                }
            }
            Item::Else(id) if shader[id].kind != Kind::If => {
                if let Some(innermost) = loops.last_mut() {
                    innermost.can_continue = true;
                }
            }
            Item::Instr(id) => match (&shader[id].kind, loops.last_mut()) {
                (Kind::Jump(jump @ (Jump::Break | Jump::Continue)), Some(innermost)) => {
                    innermost.breaks += usize::from(*jump == Jump::Break);
                    innermost.can_continue |= *jump == Jump::Continue;
                    reach = Reach(innermost.start, innermost.start);
                }
                _ if has_effect(shader, &shader[id]) => reach = Reach::EVERYTHING,
                _ => reach = uses.get(&id).copied().unwrap_or(reach),
            },
            Item::Close(id) => {
                let Some(construct) = open.pop() else { continue };
                let ended = loops.pop_if(|_| shader[id].kind != Kind::If);
                let is_endless = ended.as_ref().is_some_and(|ended| ended.breaks == 0);
                reach = if is_endless { Reach::EVERYTHING } else { construct.reach };

                let feeds_phi = matches!(kind_at(position + 2), Some(Kind::Phi(_)));
                let is_unused = construct.start <= reach.0 && reach.1 <= position && !feeds_phi;
                let runs_once = ended.is_some_and(|ended| ended.breaks == 1 && !ended.can_continue)
                    && kind_at(position - 1) == Some(&Kind::Jump(Jump::Break));
                if is_unused {
                    needless.push((id, Needless::Unused));
                } else if runs_once {
                    needless.push((id, Needless::RunsOnce));
                }
            }
            Item::Gap(_) => reach = Reach::EVERYTHING,
            Item::Block(_) | Item::Else(_) => {}
        }
        if let Some(innermost) = open.last_mut() {
            innermost.reach.add(reach);
        }
    }
    needless
}

/// For each value, the first and last position that uses it.
fn uses(shader: &Shader, body: &Body) -> FxHashMap<InstrId, Reach> {
    let mut uses = FxHashMap::default();
    uses.reserve(body.items.len());
    for (position, item) in body.items.iter().enumerate() {
        for src in item.node().iter().flat_map(|&id| &shader[id].srcs) {
            uses.entry(src.value).or_insert(Reach::NOTHING).add(Reach(position, position));
        }
    }
    uses
}

/// A load counts too: a loop around it may be waiting for another invocation's store.
fn has_effect(shader: &Shader, instr: &Instr) -> bool {
    let is_load = instr.intrinsic_op().is_some_and(|op| op.info().effect == Effect::Reads);
    is_load || shader.must_keep(instr)
}
