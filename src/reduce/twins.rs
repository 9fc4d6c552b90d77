//! Edits two dumps in step. An edit to one side alone would make them differ in a new way, and then
//! the difference that was to be kept could go. So code is cut only together with its twin.

use super::edit::Edit;
use super::strategy::{FOLD, SIMPLIFY, SIMPLIFY_WITHOUT_FOLDING, Strategy};
use crate::diff::{Changes, Counts, Matching};
use crate::ir::{InstrId, Shader, Src};
use rustc_hash::{FxHashMap, FxHashSet};

/// An edit for each side: before, and after.
pub type Edits = [Option<Edit>; 2];

struct Twins<'a> {
    before: &'a Shader,
    after: &'a Shader,
    matching: Matching,
    /// For each side, the values that the other side does not use in the same way.
    lopsided: [FxHashSet<InstrId>; 2],
}

/// What a strategy can do to both dumps alike.
pub fn edits(strategy: Strategy, before: &Shader, after: &Shader) -> Vec<Edits> {
    let twins = Twins::of(before, after);
    let (old, new) = (strategy(before), strategy(after));
    let mut waiting: FxHashSet<_> = old.iter().copied().collect();
    let (mut edits, mut new_alone) = (Vec::new(), Vec::new());
    for edit in new {
        match twins.earlier(edit).filter(|twin| waiting.remove(twin)) {
            Some(twin) => edits.push([twin, edit].map(without_folding)),
            None => new_alone.push(edit),
        }
    }
    let old_alone: Vec<_> = old.into_iter().filter(|edit| waiting.contains(edit)).collect();

    // A store that has been lowered looks nothing like its twin, but it keeps its turn.
    let (old_effects, new_effects) = (effects(before, &old_alone), effects(after, &new_alone));
    if old_effects.len() == new_effects.len() {
        edits.extend(old_effects.into_iter().zip(new_effects).map(|(a, b)| [Some(a), Some(b)]));
    }
    // What only one side declares and neither uses can go alone.
    edits.extend(old_alone.into_iter().filter(is_declaration).map(|edit| [Some(edit), None]));
    edits.extend(new_alone.into_iter().filter(is_declaration).map(|edit| [None, Some(edit)]));
    edits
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
        Self { before, after, matching, lopsided: [old, new] }
    }

    /// The edit of the first dump that stands for this one of the second.
    fn earlier(&self, edit: Edit) -> Option<Edit> {
        let Self { before, after, matching, .. } = self;
        Some(match edit {
            Edit::Remove(id) => Edit::Remove(self.twin(id)?),
            Edit::Unwrap { id, arm } => Edit::Unwrap { id: self.twin(id)?, arm },
            Edit::Shortcut { id, operand } => {
                let twin = self.twin(id)?;
                let (old, new) = (before[twin].srcs.get(operand)?, after[id].srcs.get(operand)?);
                let is_same = matching.earlier(new.value) == Some(old.value);
                is_same.then_some(Edit::Shortcut { id: twin, operand })?
            }
            Edit::Isolate { id, store } => {
                Edit::Isolate { id: self.twin(id)?, store: self.twin(store)? }
            }
            Edit::Passes(_) => edit,
            Edit::Variable(id) => Edit::Variable(matching.earlier_variable(id)?),
            Edit::Field(index) => {
                let (name, _) = &after.header.fields[index];
                Edit::Field(before.header.fields.iter().position(|(own, _)| own == name)?)
            }
            Edit::Struct(index) => {
                let name = &after.structs[index].name;
                Edit::Struct(before.structs.iter().position(|own| own.name == *name)?)
            }
            Edit::Format(index) => {
                let id = after.printf_formats[index].id;
                Edit::Format(before.printf_formats.iter().position(|own| own.id == id)?)
            }
            Edit::Function(index) => {
                let name = &after.functions[index].name;
                Edit::Function(before.functions.iter().position(|own| own.name == *name)?)
            }
        })
    }

    fn twin(&self, id: InstrId) -> Option<InstrId> {
        let [old, new] = &self.lopsided;
        self.matching.earlier(id).filter(|twin| !old.contains(twin) && !new.contains(&id))
    }
}

/// Folding would leave two constants that differ, and no trace of why.
fn without_folding(edit: Edit) -> Option<Edit> {
    match edit {
        Edit::Passes(FOLD) => None,
        Edit::Passes(SIMPLIFY) => Some(Edit::Passes(SIMPLIFY_WITHOUT_FOLDING)),
        _ => Some(edit),
    }
}

fn effects(shader: &Shader, edits: &[Edit]) -> Vec<Edit> {
    let is_effect = |edit: &Edit| matches!(*edit, Edit::Remove(id) if shader[id].intrinsic().is_some() && shader.must_keep(&shader[id]));
    edits.iter().copied().filter(is_effect).collect()
}

fn is_declaration(edit: &Edit) -> bool {
    use Edit::*;
    matches!(edit, Variable(_) | Field(_) | Struct(_) | Format(_) | Function(_))
}
