//! Finds the `if`s and loops that decide nothing.

use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Needless {
    /// An `if` whose condition is this constant.
    Decided(bool),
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

pub fn find(shader: &Shader) -> FxHashMap<InstrId, Needless> {
    let mut uses: ArenaMap<InstrId, Reach> = ArenaMap::with_capacity(shader.instrs.len());
    let mut needless = FxHashMap::default();
    for body in shader.bodies() {
        for (position, id) in
            body.items.iter().enumerate().filter_map(|(at, item)| Some((at, item.node()?)))
        {
            for src in &shader[id].srcs {
                uses.entry(src.value).or_insert(Reach::NOTHING).add(Reach(position, position));
            }
        }
        find_in(shader, &body.items, &uses, &mut needless);
    }
    needless
}

fn find_in(
    shader: &Shader,
    items: &[Item],
    uses: &ArenaMap<InstrId, Reach>,
    needless: &mut FxHashMap<InstrId, Needless>,
) {
    let kind_at = |position: usize| items.get(position)?.node().map(|id| &shader[id].kind);
    let (mut open, mut loops) = (Vec::<Construct>::new(), Vec::<Loop>::new());
    for (position, item) in items.iter().enumerate() {
        let mut reach = Reach::NOTHING;
        match *item {
            Item::Open(id) => {
                open.push(Construct { start: position, reach });
                loops.extend(
                    (shader[id].kind != Kind::If)
                        .then(|| Loop { start: position, ..Loop::default() }),
                );
            }
            Item::Else(id) if shader[id].kind != Kind::If => {
                loops.last_mut().into_iter().for_each(|innermost| innermost.can_continue = true);
            }
            Item::Instr(id) => match (&shader[id].kind, loops.last_mut()) {
                (Kind::Jump(jump @ (Jump::Break | Jump::Continue)), Some(innermost)) => {
                    innermost.breaks += usize::from(*jump == Jump::Break);
                    innermost.can_continue |= *jump == Jump::Continue;
                    reach = Reach(innermost.start, innermost.start);
                }
                _ if has_effect(&shader[id]) => reach = Reach::EVERYTHING,
                _ => reach = uses.get(id).copied().unwrap_or(reach),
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
                let condition =
                    shader[id].srcs.first().and_then(|src| shader[src.value].constant());
                let verdict = condition.map(|condition| Needless::Decided(condition != 0));
                let verdict = verdict
                    .or(is_unused.then_some(Needless::Unused))
                    .or(runs_once.then_some(Needless::RunsOnce));
                needless.extend(verdict.map(|verdict| (id, verdict)));
            }
            Item::Gap(_) => reach = Reach::EVERYTHING,
            Item::Block(_) | Item::Else(_) => {}
        }
        open.last_mut().into_iter().for_each(|innermost| innermost.reach.add(reach));
    }
}

/// A load counts too: a loop around it may be waiting for another invocation's store.
fn has_effect(instr: &Instr) -> bool {
    let is_load = instr.intrinsic_op().is_some_and(|op| op.info().effect == Effect::Reads);
    is_load || instr.has_side_effects()
}
