//! Matches two dumps that have no ids in common.
//!
//! Each line of code is hashed three ways, without any value or block number: with all that it is
//! computed from, by itself, and by its kind alone. Lines are aligned by the strictest hash first,
//! and the stretches left between by the looser ones. So a changed constant is one change: its users
//! fail the first test and pass the second. Then uses settle what position could not.

use super::hashes::{hash, kind_hash, own_hash, shown_operands, stem};
use super::{Matching, sequence};
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::discriminant;

#[derive(Clone, Copy)]
struct HashedItem {
    item: Item,
    /// Strictest first.
    hashes: [u64; 3],
}

struct DumpMatcher<'a> {
    before: &'a Shader,
    after: &'a Shader,
    matching: Matching,
    /// `matching.instrs`, the other way round.
    later: ArenaMap<InstrId, InstrId>,
    /// For each side, the hash of each value with all that it is computed from.
    deep_hashes: [ArenaMap<InstrId, u64>; 2],
}

impl Matching {
    /// For two dumps.
    pub fn by_structure(before: &Shader, after: &Shader) -> Self {
        let (matching, later, deep_hashes) = Default::default();
        let mut matcher = DumpMatcher { before, after, matching, later, deep_hashes };
        matcher.match_variables(&before.globals, &after.globals);
        matcher.matching.functions = match_functions(before, after);
        for (index, function) in after.functions.iter().enumerate() {
            let earlier = matcher.matching.functions[index]
                .and_then(|index| before.functions[index].body.as_ref());
            let Some((old, new)) = earlier.zip(function.body.as_ref()) else { continue };
            matcher.match_variables(&old.locals, &new.locals);
            let [old_hashes, new_hashes] = &mut matcher.deep_hashes;
            let (old_lines, new_lines) =
                (lines(before, old, old_hashes), lines(after, new, new_hashes));
            matcher.align(&old_lines, &new_lines, 0);
            matcher.match_moved(&old_lines, &new_lines);
            matcher.follow_uses(new);
            matcher.match_blocks(old, new);
        }
        matcher.matching
    }
}

fn lines(
    shader: &Shader,
    body: &Body,
    deep_hashes: &mut ArenaMap<InstrId, u64>,
) -> Vec<HashedItem> {
    let line = |&item: &Item| {
        let hashes = match item.node() {
            Some(id) => {
                let (instr, own) = (&shader[id], own_hash(shader, id));
                // What comes round a loop, or from outside a fragment, has no hash yet.
                let deep = shown_operands(shader, id)
                    .iter()
                    .fold(own, |sum, src| hash((sum, deep_hashes.get(src.value))));
                deep_hashes.insert(id, deep);
                [deep, own, kind_hash(instr)]
            }
            None if matches!(item, Item::Block(_) | Item::Gap(_)) => return None,
            None => [hash(discriminant(&item)); 3],
        };
        Some(HashedItem { item, hashes })
    };
    body.items.iter().filter_map(line).collect()
}

/// By name, and failing that in order: a fragment's function has none.
fn match_functions(before: &Shader, after: &Shader) -> Vec<Option<usize>> {
    let mut earlier = vec![None; after.functions.len()];
    let names = |shader: &Shader| {
        shader.functions.iter().map(|f| hash((&f.name, f.body.is_some()))).collect::<Vec<_>>()
    };
    for (old, new) in sequence::common(&names(before), &names(after)) {
        earlier[new] = Some(old);
    }
    let taken: FxHashSet<_> = earlier.iter().flatten().copied().collect();
    let mut left = (0..before.functions.len())
        .filter(|old| !taken.contains(old) && before.functions[*old].body.is_some());
    for (new, function) in after.functions.iter().enumerate() {
        if earlier[new].is_none() && function.body.is_some() {
            earlier[new] = left.next();
        }
    }
    earlier
}

impl DumpMatcher<'_> {
    fn match_variables(&mut self, old: &[VarId], new: &[VarId]) {
        let key = |shader: &Shader, id: VarId| {
            let variable = &shader.variables[id];
            hash((stem(&variable.name), variable.storage, stem(&variable.ty.name)))
        };
        let mut waiting: FxHashMap<u64, Vec<VarId>> = FxHashMap::default();
        old.iter().rev().for_each(|&id| waiting.entry(key(self.before, id)).or_default().push(id));
        for &id in new {
            let earlier = waiting.get_mut(&key(self.after, id)).and_then(Vec::pop);
            self.matching.variables.extend(earlier.map(|earlier| (id, earlier)));
        }
    }

    fn pair(&mut self, old: InstrId, new: InstrId) {
        self.matching.instrs.insert(new, old);
        self.later.insert(old, new);
    }

    fn align(&mut self, old: &[HashedItem], new: &[HashedItem], level: usize) {
        if old.is_empty() || new.is_empty() || level == 3 {
            return;
        }
        let hashes =
            |lines: &[HashedItem]| lines.iter().map(|line| line.hashes[level]).collect::<Vec<_>>();
        let anchors = match level {
            // Code repeats itself, so only a computation that each side has once is a safe anchor.
            0 => sequence::common_unique(&hashes(old), &hashes(new)),
            _ => sequence::common(&hashes(old), &hashes(new)),
        };
        let mut start = (0, 0);
        for (i, j) in anchors {
            self.align(&old[start.0..i], &new[start.1..j], level + 1);
            start = (i + 1, j + 1);
            if let Some((earlier, later)) = old[i].item.node().zip(new[j].item.node())
                && (level < 2 || self.is_edit(earlier, later))
            {
                self.pair(earlier, later);
            }
        }
        self.align(&old[start.0..], &new[start.1..], level + 1);
    }

    /// Whether one instruction of a kind is plausibly the other, edited: the same op or operand.
    fn is_edit(&self, old: InstrId, new: InstrId) -> bool {
        let (old, new) = (&self.before[old], &self.after[new]);
        let is_shared = |(a, b): (&Src, &Src)| {
            self.matching.earlier(b.value) == Some(a.value) || self.after[b.value].is_free()
        };
        old.name() == new.name() || old.srcs.iter().zip(&new.srcs).any(is_shared)
    }

    /// Pairs what is left over on both sides and computes the same.
    fn match_moved(&mut self, old: &[HashedItem], new: &[HashedItem]) {
        let mut waiting: FxHashMap<u64, Vec<InstrId>> = FxHashMap::default();
        for line in old.iter().rev() {
            if let Item::Instr(id) = line.item
                && !self.later.contains_idx(id)
            {
                waiting.entry(line.hashes[0]).or_default().push(id);
            }
        }
        for line in new {
            if let Item::Instr(id) = line.item
                && self.matching.earlier(id).is_none()
                && let Some(earlier) = waiting.get_mut(&line.hashes[0]).and_then(Vec::pop)
            {
                self.pair(earlier, id);
            }
        }
    }

    /// Look-alikes, such as two equal constants, may have been paired crosswise. So if two paired
    /// instructions read values that are not paired, this pairs those, unless another use has already
    /// confirmed the pair that one of them is in.
    fn follow_uses(&mut self, body: &Body) {
        let (before, after) = (self.before, self.after);
        let operand_pairs = |matching: &Matching, user: InstrId| {
            let earlier = matching.earlier(user).map_or(&[][..], |earlier| &before[earlier].srcs);
            earlier.iter().zip(&after[user].srcs).map(|(old, new)| (old.value, new.value))
        };

        let users: Vec<_> = body.nodes().collect();
        let pairs = users.iter().flat_map(|&user| operand_pairs(&self.matching, user));
        let agreeing = pairs.filter(|&(old, new)| self.matching.earlier(new) == Some(old));
        let mut confirmed: FxHashSet<_> = agreeing.map(|(_, new)| new).collect();

        for &user in users.iter().rev() {
            for (old, new) in operand_pairs(&self.matching, user) {
                let (old_partner, new_partner) =
                    (self.later.get(old).copied(), self.matching.earlier(new));
                let is_open = !confirmed.contains(&new)
                    && old_partner.is_none_or(|partner| !confirmed.contains(&partner));
                if !is_open || !self.are_alike(old, new) {
                    continue;
                }
                old_partner.map(|partner| self.matching.instrs.remove(partner));
                new_partner.map(|partner| self.later.remove(partner));
                self.pair(old, new);
                confirmed.insert(new);
                if let Some((earlier, later)) =
                    new_partner.zip(old_partner).filter(|&pair| pair != (old, new))
                {
                    self.pair(earlier, later);
                }
            }
        }
    }

    /// Whether two values that matched users read could be the same.
    fn are_alike(&self, old: InstrId, new: InstrId) -> bool {
        let (first, second) = (&self.before[old], &self.after[new]);
        if first.is_free() || second.is_free() {
            let names = self.before.debug_name(old).zip(self.after.debug_name(new));
            return first.kind == second.kind && names.is_none_or(|(old, new)| old == new);
        }
        let (old_partner, new_partner) = (self.later.get(old).copied(), self.matching.earlier(new));
        // If either is paired with a value that computes the same, the two are not one edited value.
        let has_true_partner = old_partner.is_some_and(|later| self.compute_the_same(old, later))
            || new_partner.is_some_and(|earlier| self.compute_the_same(earlier, new));
        // Most passes keep the numbers of values, and then their users read the same in both dumps.
        if first.number == second.number && (first.name() == second.name() || !has_true_partner) {
            return true;
        }
        // A constant with no other partner may have been edited.
        let is_one_alone = old_partner.is_none() || new_partner.is_none();
        if is_one_alone && first.is_load_const() && second.is_load_const() {
            return true;
        }
        self.compute_the_same(old, new)
            || !has_true_partner && own_hash(self.before, old) == own_hash(self.after, new)
    }

    fn compute_the_same(&self, old: InstrId, new: InstrId) -> bool {
        self.deep_hashes[0].get(old) == self.deep_hashes[1].get(new)
    }

    /// Two blocks are the same if the braces before them are.
    fn match_blocks(&mut self, old: &Body, new: &Body) {
        let openers = |body: &Body| {
            let previous = std::iter::once(None).chain(body.items.iter().copied().map(Some));
            let blocks = previous.zip(&body.items).filter_map(|(previous, item)| match item {
                Item::Block(block) => Some((previous, *block)),
                _ => None,
            });
            blocks.collect::<Vec<_>>()
        };
        let earlier: FxHashMap<_, _> = openers(old).into_iter().collect();
        for (opener, block) in openers(new) {
            let opener =
                opener.map_or(Some(None), |item| self.matching.earlier_item(item).map(Some));
            let earlier = opener.and_then(|opener| earlier.get(&opener));
            self.matching.blocks.extend(earlier.map(|&earlier| (block, earlier)));
        }
    }
}
