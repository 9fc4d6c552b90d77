//! Cuts two dumps in step. A cut on one side alone would make them differ in a new way, and then the
//! difference that was to be kept could go. So code is cut only together with its twin, and only where
//! that can be shown to change both alike.

use super::cut::Cut;
use super::seams::{Seams, Side, access_kind};
use super::strategy::Strategy;
use crate::check::{Class, class_of_header_field};
use crate::diff::{Changes, Counts, EarlierDeclarations, Matching};
use crate::ir::{InstrId, Shader};
use crate::passes::Chore;
use rustc_hash::FxHashSet;

/// A cut for each side: before, and after.
pub type Cuts = [Option<Cut>; 2];

struct Twins<'a> {
    shaders: [&'a Shader; 2],
    matching: Matching,
    declared: EarlierDeclarations,
    seams: Seams,
}

/// What a strategy can do to both dumps alike.
pub fn cuts(strategy: Strategy, before: &Shader, after: &Shader) -> Vec<Cuts> {
    let (matching, declared) =
        (Matching::by_structure(before, after), EarlierDeclarations::of(before, after));
    let twins = Twins {
        shaders: [before, after],
        seams: Seams::of(before, after, &matching),
        matching,
        declared,
    };
    let lists @ [old, new] = &[strategy(before), strategy(after)];
    let offered: FxHashSet<_> = old.iter().collect();
    let in_step = new
        .iter()
        .filter_map(|&cut| Some([twins.earlier(cut).filter(|twin| offered.contains(twin))?, cut]));
    let safe = in_step.filter(|pair| (0..2).all(|side| twins.is_safe(side, pair[side])));
    let mut cuts: Vec<Cuts> = safe.map(|pair| pair.map(without_folding)).collect();

    // A lowered store looks nothing like its twin, so stores are also paired by their order.
    let [old_effects, new_effects] = [0, 1].map(|side| twins.own_effects(side, &lists[side]));
    let kinds = |side: usize, effects: &[InstrId]| {
        effects
            .iter()
            .map(|&id| access_kind(twins.shaders[side], &twins.shaders[side][id]))
            .collect::<Vec<_>>()
    };
    if kinds(0, &old_effects) == kinds(1, &new_effects) {
        cuts.extend(
            old_effects
                .into_iter()
                .zip(new_effects)
                .map(|(a, b)| [a, b].map(|id| Some(Cut::Remove(id)))),
        );
    }
    cuts.extend(old.iter().filter(|&&cut| is_idle(before, cut)).map(|&cut| [Some(cut), None]));
    cuts.extend(new.iter().filter(|&&cut| is_idle(after, cut)).map(|&cut| [None, Some(cut)]));
    cuts
}

/// How many instructions the two do not have in common.
pub fn distance(before: &Shader, after: &Shader) -> usize {
    let matching = Matching::by_structure(before, after);
    let Counts { added, removed, changed, .. } = Changes::new(before, after, &matching).counts;
    added + removed + 2 * changed
}

impl Twins<'_> {
    /// The cut of the first dump that stands for this one of the second.
    fn earlier(&self, cut: Cut) -> Option<Cut> {
        let ([before, after], twin) = (self.shaders, |id| self.seams.twin(id));
        Some(match cut {
            Cut::Remove(id) => Cut::Remove(twin(id)?),
            Cut::Unwrap { id, arm } => Cut::Unwrap { id: twin(id)?, arm },
            Cut::Shortcut { id, operand } => {
                let (old, new) =
                    (before[twin(id)?].srcs.get(operand)?, after[id].srcs.get(operand)?);
                let is_same = twin(new.value) == Some(old.value) || after[new.value].is_free();
                (is_same && old.swizzle == new.swizzle)
                    .then_some(Cut::Shortcut { id: twin(id)?, operand })?
            }
            Cut::Isolate { id, store } => Cut::Isolate { id: twin(id)?, store: twin(store)? },
            Cut::Passes(_) => cut,
            Cut::Variable(id) => Cut::Variable(self.matching.earlier_variable(id)?),
            Cut::Field(index) => Cut::Field(self.declared.fields[index]?),
            // These are idle, so each side drops its own.
            Cut::Struct(_) | Cut::Format(_) | Cut::Function(_) => return None,
        })
    }

    fn is_safe(&self, side: usize, cut: Cut) -> bool {
        let (shader, Side { own, edge, untouchable, upstream, entangled, .. }) =
            (self.shaders[side], &self.seams.sides[side]);
        let is_free_to_go = |id: InstrId| {
            !entangled.contains(&id) && !shader[id].reads_any(|condition| edge.contains(&condition))
        };
        match cut {
            Cut::Remove(id) | Cut::Unwrap { id, .. }
                if shader[id].is_if() || shader[id].is_loop() =>
            {
                is_free_to_go(id)
            }
            Cut::Remove(id) if shader.must_keep(&shader[id]) => {
                !untouchable.contains(&id) && self.is_balanced(side, id)
            }
            Cut::Remove(id) => !untouchable.contains(&id),
            // A mask or a clamp may be what another change rests on.
            Cut::Shortcut { id, .. } => {
                !untouchable.contains(&id) && (self.seams.is_single || !upstream.contains(&id))
            }
            Cut::Isolate { .. } => {
                self.seams.is_single
                    && entangled.is_empty()
                    && !own.iter().any(|&id| shader[id].is_if() || shader[id].is_loop())
            }
            // A pass may have relied on the workgroup's size, or on how floats are flushed.
            Cut::Field(index) => {
                self.seams.is_single && own.is_empty() || is_idle(shader, Cut::Field(index))
            }
            _ => true,
        }
    }

    fn is_balanced(&self, side: usize, effect: InstrId) -> bool {
        let (space, _) = access_kind(self.shaders[side], &self.shaders[side][effect]);
        !self.seams.unbalanced.contains(&space)
    }

    fn own_effects(&self, side: usize, cuts: &[Cut]) -> Vec<InstrId> {
        let (shader, Side { own, sheltered, .. }) = (self.shaders[side], &self.seams.sides[side]);
        let removed =
            cuts.iter().filter_map(|cut| if let Cut::Remove(id) = *cut { Some(id) } else { None });
        let effects = removed.filter(|&id| {
            own.contains(&id) && shader[id].intrinsic().is_some() && shader.must_keep(&shader[id])
        });
        let effects: Vec<_> = effects.collect();
        let is_plain =
            effects.iter().all(|&id| !sheltered.contains(&id) && self.is_balanced(side, id));
        if is_plain { effects } else { Vec::new() }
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

/// Whether it removes a declaration that tells nothing about where data lies, so that one side can do it alone.
fn is_idle(shader: &Shader, cut: Cut) -> bool {
    match cut {
        Cut::Variable(id) => shader.variables[id].storage.is_temporary(),
        Cut::Field(index) => {
            class_of_header_field(&shader.header.fields[index].0) == Some(Class::Harmless)
        }
        Cut::Struct(_) | Cut::Format(_) | Cut::Function(_) => true,
        _ => false,
    }
}
