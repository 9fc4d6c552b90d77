//! NIR has no switch. Each case becomes an `if`, which is also entered by whoever fell through to it:
//!
//! ```text
//! switch (x) { case 1: A; case 2: B; break; default: C }
//! ```
//! becomes
//! ```text
//! if x == 1 { A }   if x == 1 || x == 2 { B }   if !(x == 1 || x == 2) { C }
//! ```
//! If a case can also be left halfway, all of this stands in a loop that runs once.

use super::blocks::{SpirvBlock, cases};
use super::flow::{Branch, FlowBuilder};
use super::module::*;
use crate::ir::{AluOp, Jump, Src};
use rustc_hash::{FxHashMap, FxHashSet};

struct SwitchCase {
    label: Id,
    /// The case that it falls through to.
    next: Option<Id>,
}

impl FlowBuilder<'_, '_, '_, '_> {
    pub fn switch(&mut self, it: &Instruction, merge: Id) -> Result<()> {
        let (selector, default) = (self.t.operand(it, 0)?, it.word(1)?);
        let literals = cases(it, self.t.b.shape(selector).bits == 64);
        let mut labels: Vec<_> =
            literals.iter().map(|&(_, label)| label).chain([default]).collect();
        let direct_breaks = labels.iter().filter(|&&label| label == merge).count();
        let mut distinct = FxHashSet::default();
        labels.retain(|&label| label != merge && distinct.insert(label));

        let (cases, final_breaks) = self.survey(&labels, merge)?;
        let needs_loop = direct_breaks + final_breaks < self.blocks.edges_into(merge);
        let mut conditions = self.conditions(selector, &literals, default, merge);

        let mut exits =
            vec![(merge, if needs_loop { Branch::Jump(Jump::Break) } else { Branch::FallOut })];
        let mut flags = Vec::new();
        if needs_loop {
            for target in self.outer_targets(&labels, merge)? {
                let flag = self.flag("leaves_switch");
                flags.push((flag, target));
                exits.push((target, Branch::FlaggedBreak(flag)));
            }
        }
        let once = needs_loop.then(|| self.t.b.open_loop());
        for SwitchCase { label, next } in in_order(cases)? {
            let condition = conditions[&label];
            let falls_through = next.map(|next| (next, Branch::FallOut));
            let exits = exits.iter().copied().chain(falls_through).collect();
            self.within(exits, |flow| flow.arms(condition, [Some(label), None]))?;
            if let Some(next) = next {
                let joined = self.either(Some(condition), conditions[&next]);
                conditions.insert(next, joined);
            }
        }
        if let Some(once) = once {
            self.t.b.jump(Jump::Break);
            self.t.b.close(once);
        }
        for (flag, target) in flags {
            let is_set = self.get(flag);
            self.arms(is_set, [Some(target), None])?;
        }
        Ok(())
    }

    fn leads_out(&self, label: Id) -> bool {
        !matches!(self.edge(label), Branch::Onward(_))
    }

    /// Finds where each case falls through, and counts the `break`s that end a case.
    fn survey(&self, labels: &[Id], merge: Id) -> Result<(Vec<SwitchCase>, usize)> {
        let (all, mut cases, mut final_breaks) = (FxHashSet::from_iter(labels), Vec::new(), 0);
        for &label in labels {
            let is_other_case = |target| target != label && all.contains(&target);
            let is_exit =
                |target| target == merge || is_other_case(target) || self.leads_out(target);
            let exits = self.blocks.outer_exits(&SpirvBlock::leading_to(label), is_exit)?;
            final_breaks +=
                exits.iter().filter(|exit| exit.target == merge && !exit.is_conditional).count();
            let next = exits.iter().map(|exit| exit.target).find(|&target| is_other_case(target));
            cases.push(SwitchCase { label, next });
        }
        Ok((cases, final_breaks))
    }

    /// Where the cases branch to outside the switch: the `break` and `continue` of a loop around it.
    fn outer_targets(&self, labels: &[Id], merge: Id) -> Result<Vec<Id>> {
        let start = SpirvBlock { successors: labels.into(), ..SpirvBlock::leading_to(merge) };
        let exits =
            self.blocks.all_exits(&start, |target| target == merge || self.leads_out(target))?;
        let mut targets: Vec<_> =
            exits.iter().map(|exit| exit.target).filter(|&target| target != merge).collect();
        targets.sort_unstable();
        targets.dedup();
        Ok(targets)
    }

    /// For each case, whether the selector picks it.
    fn conditions(
        &mut self,
        selector: Src,
        literals: &[(u64, Id)],
        default: Id,
        merge: Id,
    ) -> FxHashMap<Id, Src> {
        let (mut conditions, mut any) = (FxHashMap::default(), None);
        for &(literal, label) in literals.iter().filter(|&&(_, label)| label != default) {
            let is_equal = self.t.b.op_imm(AluOp::Ieq, selector, literal as i64);
            let condition = self.either(conditions.get(&label).copied(), is_equal);
            conditions.insert(label, condition);
            if default != merge {
                any = Some(self.either(any, is_equal));
            }
        }
        if default != merge {
            let none = match any {
                Some(any) => self.t.b.op(AluOp::Inot, [any]),
                None => self.t.b.int(1, 1),
            };
            conditions.insert(default, none);
        }
        conditions
    }
}

/// Puts each case right after the one that falls through to it.
fn in_order(cases: Vec<SwitchCase>) -> Result<Vec<SwitchCase>> {
    let entered: FxHashSet<_> = cases.iter().filter_map(|case| case.next).collect();
    let is_simple = entered.len() == cases.iter().filter(|case| case.next.is_some()).count();
    let first_labels: Vec<_> =
        cases.iter().map(|case| case.label).filter(|label| !entered.contains(label)).collect();
    let mut waiting: FxHashMap<_, _> = cases.into_iter().map(|case| (case.label, case)).collect();
    let mut ordered = Vec::new();
    for first in first_labels {
        let mut label = Some(first);
        while let Some(case) = label.and_then(|label| waiting.remove(&label)) {
            label = case.next;
            ordered.push(case);
        }
    }
    match is_simple && waiting.is_empty() {
        true => Ok(ordered),
        false => damaged("the cases of a switch fall through in a circle, or two into one"),
    }
}
