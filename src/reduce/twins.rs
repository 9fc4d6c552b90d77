//! Cuts two dumps in step. A cut on one side alone would make them differ in a new way, and then
//! the difference that was to be kept could go. So code is cut only together with its twin.

use super::cut::Cut;
use super::strategy::Strategy;
use crate::diff::{Changes, Counts, EarlierDeclarations, Matching};
use crate::ir::{InstrId, Shader, Src};
use crate::passes::Chore;
use rustc_hash::{FxHashMap, FxHashSet};

/// A cut for each side: before, and after.
pub type Cuts = [Option<Cut>; 2];

struct Twins<'a> {
    before: &'a Shader,
    after: &'a Shader,
    matching: Matching,
    declared: EarlierDeclarations,
    /// For each side, the values that the other side does not use in the same way. Cutting one of them
    /// together with its twin would change the two sides differently.
    lopsided: [FxHashSet<InstrId>; 2],
}

/// What a strategy can do to both dumps alike.
pub fn cuts(strategy: Strategy, before: &Shader, after: &Shader) -> Vec<Cuts> {
    let twins = Twins::of(before, after);
    let (old, new) = (strategy(before), strategy(after));
    let mut waiting: FxHashSet<_> = old.iter().copied().collect();
    let (mut cuts, mut new_alone) = (Vec::new(), Vec::new());
    for cut in new {
        match twins.earlier(cut).filter(|twin| waiting.remove(twin)) {
            Some(twin) => cuts.push([twin, cut].map(without_folding)),
            None => new_alone.push(cut),
        }
    }
    let old_alone: Vec<_> = old.into_iter().filter(|cut| waiting.contains(cut)).collect();

    // A lowered store looks nothing like its twin, so stores are also paired by their order.
    let (old_effects, new_effects) = (effects(before, &old_alone), effects(after, &new_alone));
    if old_effects.len() == new_effects.len() {
        cuts.extend(old_effects.into_iter().zip(new_effects).map(|(a, b)| [Some(a), Some(b)]));
    }
    // What only one side declares and neither uses can go alone.
    cuts.extend(old_alone.into_iter().filter(is_declaration).map(|cut| [Some(cut), None]));
    cuts.extend(new_alone.into_iter().filter(is_declaration).map(|cut| [None, Some(cut)]));
    cuts
}

/// How many instructions the two do not have in common.
pub fn distance(before: &Shader, after: &Shader) -> usize {
    let matching = Matching::by_structure(before, after);
    let Counts { added, removed, changed, .. } = Changes::new(before, after, &matching).counts;
    added + removed + 2 * changed
}

impl<'a> Twins<'a> {
    fn of(before: &'a Shader, after: &'a Shader) -> Self {
        let matching = Matching::by_structure(before, after);
        let nodes = |shader: &'a Shader| shader.bodies().flat_map(|body| body.nodes());
        let later: FxHashMap<_, _> =
            nodes(after).filter_map(|id| Some((matching.earlier(id)?, id))).collect();
        let changes = Changes::new(before, after, &matching);
        // These are computed by the same code from the same inputs, so they are equal whatever uses them.
        // A constant is not among them: it may have been folded into the code that replaces its user.
        let [mut old_equals, mut new_equals]: [FxHashSet<_>; 2] = Default::default();
        for id in nodes(after).filter(|&id| !after[id].is_load_const()) {
            let is_equal = |src: &Src| {
                new_equals.contains(&src.value)
                    || after[src.value].is_free()
                    || after[src.value].is_load_const() && changes.is_kept(src.value)
            };
            if changes.is_kept(id) && after[id].srcs.iter().all(is_equal) {
                new_equals.insert(id);
                old_equals.extend(matching.earlier(id));
            }
        }

        let [mut old, mut new]: [FxHashSet<_>; 2] = Default::default();
        let operands =
            |shader: &'a Shader, user: InstrId| shader[user].srcs.iter().map(|src| src.value);
        for user in nodes(before) {
            match later.get(&user) {
                Some(&twin) => {
                    for (a, b) in operands(before, user).zip(operands(after, twin)) {
                        if matching.earlier(b) != Some(a) {
                            old.insert(a);
                            new.insert(b);
                        }
                    }
                }
                None => old.extend(operands(before, user).filter(|id| !old_equals.contains(id))),
            }
        }
        for user in nodes(after).filter(|&user| matching.earlier(user).is_none()) {
            new.extend(operands(after, user).filter(|id| !new_equals.contains(id)));
        }
        let declared = EarlierDeclarations::of(before, after);
        Self { before, after, matching, declared, lopsided: [old, new] }
    }

    /// The cut of the first dump that stands for this one of the second.
    fn earlier(&self, cut: Cut) -> Option<Cut> {
        let Self { before, after, matching, declared, .. } = self;
        Some(match cut {
            Cut::Remove(id) => Cut::Remove(self.twin(id)?),
            Cut::Unwrap { id, arm } => Cut::Unwrap { id: self.twin(id)?, arm },
            Cut::Shortcut { id, operand } => {
                let twin = self.twin(id)?;
                let (old, new) = (before[twin].srcs.get(operand)?, after[id].srcs.get(operand)?);
                let is_same = matching.earlier(new.value) == Some(old.value);
                is_same.then_some(Cut::Shortcut { id: twin, operand })?
            }
            Cut::Isolate { id, store } => {
                Cut::Isolate { id: self.twin(id)?, store: self.twin(store)? }
            }
            Cut::Passes(_) => cut,
            Cut::Variable(id) => Cut::Variable(matching.earlier_variable(id)?),
            Cut::Field(index) => Cut::Field(declared.fields[index]?),
            Cut::Struct(index) => Cut::Struct(declared.structs[index]?),
            Cut::Format(index) => Cut::Format(declared.formats[index]?),
            Cut::Function(index) => Cut::Function(declared.functions[index]?),
        })
    }

    fn twin(&self, id: InstrId) -> Option<InstrId> {
        let [old, new] = &self.lopsided;
        self.matching.earlier(id).filter(|twin| !old.contains(twin) && !new.contains(&id))
    }
}

/// Folding would leave two constants that differ, and no trace of why.
fn without_folding(cut: Cut) -> Option<Cut> {
    match cut {
        Cut::Passes(Chore::FoldConstants) => None,
        Cut::Passes(Chore::Simplify) => Some(Cut::Passes(Chore::SimplifyWithoutFolding)),
        _ => Some(cut),
    }
}

fn effects(shader: &Shader, cuts: &[Cut]) -> Vec<Cut> {
    let is_effect = |cut: &Cut| match *cut {
        Cut::Remove(id) => shader[id].intrinsic().is_some() && shader.must_keep(&shader[id]),
        _ => false,
    };
    cuts.iter().copied().filter(is_effect).collect()
}

fn is_declaration(cut: &Cut) -> bool {
    use Cut::*;
    matches!(cut, Variable(_) | Field(_) | Struct(_) | Format(_) | Function(_))
}
