//! Replaces a loop's forward jumps by `if`s. What a jump would skip moves into the other arm:
//!
//! ```text
//! if %c { A; break } else { B }; C      becomes    if %c { A } else { B; C }
//! ```
//! Where an arm jumps on only some of its paths, a flag says whether `C` is to be skipped.

use super::{Arm, Editor};
use crate::ir::*;
use rustc_hash::FxHashMap;

/// How often an arm ends in one of the jumps that go.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Jumps {
    #[default]
    Never,
    Sometimes,
    Always,
}

#[derive(Default)]
struct JumpSurvey {
    /// The jumps that go.
    jumps: Vec<InstrId>,
    /// The `if`s that hold one.
    ifs: FxHashMap<InstrId, [Jumps; 2]>,
    /// The phis where those paths meet others.
    phis: Vec<InstrId>,
}

/// An `if` or loop that is being copied.
#[derive(Default)]
struct Copying {
    /// Where its second arm starts in the copy.
    second_arm: usize,
    /// The `if`s that take in the rest of this arm can only close where it does. These are their
    /// closing items, the innermost last.
    postponed: Vec<Vec<Item>>,
    /// Whether the flag is tested after it, or after an `if` around it.
    sets_flag: bool,
}

impl Editor<'_> {
    /// For each loop, replaces all its jumps of one kind. If that is `continue`, its continue construct
    /// becomes the end of its body. If it is `break`, the loop itself goes too. Such a loop must never
    /// repeat, and must have no continue construct.
    pub(crate) fn replace_jumps(&mut self, loops: &FxHashMap<InstrId, Jump>) {
        let JumpSurvey { jumps, ifs, phis } = self.survey(loops);
        let Some(&first) = loops.keys().next() else { return };
        // A value and its clones act as one variable, for which the repair then makes new phis.
        let flag = self.shader.unplaced(Kind::Undef, Shape::scalar(1), first);
        let mut assignments = self.replace_phis(&phis);
        for jump in jumps {
            self.remove(jump, "removed: what it skipped is now in the other arm of an if");
        }

        let (items, mut copy) = (std::mem::take(&mut self.body.items), Vec::new());
        let (mut open, mut ending): (Vec<Copying>, _) = (Vec::new(), Vec::new());
        for (position, &item) in items.iter().enumerate() {
            let is_jump =
                item.node().is_some_and(|id| matches!(self.shader[id].kind, Kind::Jump(_)));
            if item.is_brace() || is_jump {
                copy.append(&mut ending);
            }
            if let (Item::Else(_) | Item::Close(_), Some(construct)) = (item, open.last_mut()) {
                copy.extend(construct.postponed.drain(..).rev().flatten());
            }
            let sets_flag = open.last().is_some_and(|construct| construct.sets_flag);
            match item {
                Item::Block(block) => ending = assignments.remove(&block).unwrap_or_default(),
                Item::Instr(id) if is_jump && sets_flag && self.cuts.contains_key(&id) => {
                    copy.push(self.set_flag(flag, true, id));
                }
                Item::Open(id) => {
                    let is_tested = ifs.get(&id).is_some_and(|&arms| needs_flag(arms));
                    if is_tested {
                        copy.push(self.set_flag(flag, false, id));
                    }
                    let sets_flag = is_tested || sets_flag && ifs.contains_key(&id);
                    open.push(Copying { sets_flag, ..Copying::default() });
                }
                Item::Else(id) if loops.contains_key(&id) => continue,
                Item::Else(_) => {
                    open.last_mut().into_iter().for_each(|it| it.second_arm = copy.len())
                }
                Item::Close(id) => {
                    let second_arm = open.pop().map_or(0, |construct| construct.second_arm);
                    let is_last = matches!(
                        items[position + 1..],
                        [Item::Block(next), Item::Else(_) | Item::Close(_), ..]
                            if !assignments.contains_key(&next)
                    );
                    if let (Some(&arms), Some(outer), false) =
                        (ifs.get(&id), open.last_mut(), is_last)
                    {
                        self.postpone_end(id, arms, second_arm, &mut copy, outer);
                        if needs_flag(arms) {
                            self.test_flag(flag, id, &mut copy, outer);
                        }
                        continue;
                    }
                }
                _ => {}
            }
            copy.push(item);
        }
        self.body.items = copy;
        for (&id, _) in loops.iter().filter(|(_, jump)| **jump == Jump::Break) {
            self.inline(
                id,
                Arm::First,
                "no round follows another any more, so ifs can do its work",
            );
        }
        self.note_new_paths();
    }

    fn survey(&self, loops: &FxHashMap<InstrId, Jump>) -> JumpSurvey {
        let mut survey = JumpSurvey::default();
        // For each open construct: the jump that goes, what its arms do, and which arm this is.
        let mut open: Vec<(Option<Jump>, [Jumps; 2], usize)> = Vec::new();
        for (position, &item) in self.body.items.iter().enumerate() {
            let mut is_meeting = false;
            match (item, open.last_mut()) {
                (Item::Open(id), outer) => {
                    let is_if = self.shader[id].is_if();
                    let jump =
                        if is_if { outer.and_then(|it| it.0) } else { loops.get(&id).copied() };
                    open.push((jump, Default::default(), 0));
                }
                // A `continue` in a loop that never repeats is not reached, and goes with the loop.
                (Item::Instr(id), Some((Some(jump), arms, arm)))
                    if [*jump, Jump::Continue].map(Kind::Jump).contains(&self.shader[id].kind) =>
                {
                    arms[*arm] = Jumps::Always;
                    survey.jumps.push(id);
                }
                (Item::Else(id), Some((_, _, arm))) => {
                    (*arm, is_meeting) = (1, loops.contains_key(&id));
                }
                (Item::Close(id), Some(&mut (jump, arms, _))) => {
                    open.pop();
                    if self.shader[id].is_loop() {
                        is_meeting = jump == Some(Jump::Break);
                    } else if let Some((_, outer, arm)) = open.last_mut()
                        && arms != [Jumps::Never; 2]
                    {
                        let both = arms[0].min(arms[1]).max(Jumps::Sometimes);
                        (outer[*arm], is_meeting) = (outer[*arm].max(both), true);
                        survey.ifs.insert(id, arms);
                    }
                }
                _ => {}
            }
            if is_meeting {
                survey.phis.extend(self.shader.leading_phis(&self.body.items[position + 1..]));
            }
        }
        survey
    }

    /// Makes each phi a copy at the end of each of its predecessors, and returns those by block.
    fn replace_phis(&mut self, phis: &[InstrId]) -> FxHashMap<BlockId, Vec<Item>> {
        let mut assignments: FxHashMap<_, Vec<_>> = FxHashMap::default();
        self.remark("what the phi would get from this path");
        for &phi in phis {
            for (block, src) in self.shader[phi].incoming().collect::<Vec<_>>() {
                let copy = Instr::new(Kind::Alu(AluOp::Mov, AluFlags::empty()), &[src]);
                assignments.entry(block).or_default().push(self.assign(phi, copy, phi));
            }
            self.remove(phi, "removed: its paths now meet in other places");
        }
        assignments
    }

    /// Ends an `if` so that what follows goes into the arm that does not always jump, if there is one.
    fn postpone_end(
        &mut self,
        id: InstrId,
        arms: [Jumps; 2],
        second_arm: usize,
        copy: &mut Vec<Item>,
        outer: &mut Copying,
    ) {
        let end = copy.len();
        copy.extend([Item::Close(id), Item::Block(self.shader.new_block())]);
        match arms.map(|arm| arm == Jumps::Always) {
            [true, false] => outer.postponed.push(copy.split_off(end)),
            [false, true] => outer.postponed.push(copy.split_off(second_arm)),
            _ => {}
        }
    }

    /// Opens `if flag { } else {`, which reaches to the end of the arm around it.
    fn test_flag(
        &mut self,
        flag: InstrId,
        origin: InstrId,
        copy: &mut Vec<Item>,
        outer: &mut Copying,
    ) {
        self.remark("skips what the jump would have skipped");
        let span = self.shader[origin].span;
        let test = self.add(Instr { span, ..Instr::new(Kind::If, &[flag.into()]) }, origin);
        let [empty, after] = [(); 2].map(|()| Item::Block(self.shader.new_block()));
        copy.extend([Item::Open(test), empty, Item::Else(test)]);
        outer.postponed.push(vec![Item::Close(test), after]);
    }

    fn set_flag(&mut self, flag: InstrId, has_jumped: bool, origin: InstrId) -> Item {
        self.remark("a flag that says whether the jump was taken");
        self.assign(flag, Instr::new(Kind::Const(has_jumped.into()), &[]), origin)
    }

    fn assign(&mut self, variable: InstrId, instr: Instr, origin: InstrId) -> Item {
        let (shape, span) = (self.shader[variable].shape(), self.shader[origin].span);
        let id = self.add(Instr { shape, span, ..instr }, origin);
        self.originals.insert(id, variable);
        Item::Instr(id)
    }
}

fn needs_flag(arms: [Jumps; 2]) -> bool {
    arms.contains(&Jumps::Sometimes) || arms == [Jumps::Always; 2]
}
