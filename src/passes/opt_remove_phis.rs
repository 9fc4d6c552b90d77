//! A phi that gets the same value on every path is that value:
//!
//! ```text
//! %p = phi b1: %a, b2: %a
//! %q = phi b0: %a, b7: %q            (a loop that does not change it)
//! %r = phi b1: %a, b2: undefined     (anything will do, so %a will)
//! ```

use super::{Options, Pass, Promise};
use crate::analysis::{Homes, Structure};
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

pub static PASS: Pass = Pass {
    name: "opt_remove_phis",
    summary: "Replaces a phi that has only one possible value with that value.",
    looks_for: "phi with only one possible value",
    options: &[],
    applies: |shader| !Replacements::of(shader).0.is_empty(),
    run,
    promise: |_| Promise::SameBits,
};

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut replacements = Replacements::of(shader);
    if replacements.0.is_empty() {
        return;
    }
    journal.remark("removed: it can have only one value, which its users now read directly");
    rewrite_where(
        shader,
        journal,
        |shader, id| shader[id].is_phi(),
        |b| {
            let value = replacements.resolve(b.id());
            if value != b.id() {
                b.replace_with(value.into());
            }
            Ok(())
        },
    );
}

/// For each phi that goes, the value that takes its place. That may be another phi that goes.
#[derive(Default)]
struct Replacements(FxHashMap<InstrId, InstrId>);

impl Replacements {
    fn of(shader: &Shader) -> Self {
        let mut replacements = Self::default();
        // Most phis have two values, and then nothing asks where those are defined.
        let homes = LazyCell::new(|| Homes::of(shader));
        for body in shader.bodies() {
            let structure = LazyCell::new(|| Structure::of(shader, body));
            replacements.search(shader, body, |phi, value, has_undefined| {
                let (Some(block), Some(home)) = (homes.get(phi), homes.get(value)) else {
                    return !has_undefined;
                };
                if !body.is_fragment && structure.dominators().is_reached(block) {
                    return structure.dominators().strictly_dominates(home, block);
                }
                // Without dominators, it is enough that the value is on every path in and comes from above.
                home < block && !has_undefined && shader[phi].srcs.len() > 1
            });
        }
        replacements
    }

    /// `is_available` gets a phi, its only value, and whether any path brings an undefined one instead.
    fn search(
        &mut self,
        shader: &Shader,
        body: &Body,
        is_available: impl Fn(InstrId, InstrId, bool) -> bool,
    ) {
        // What a fragment leaves for the missing code stays, and replaces nothing.
        let outputs: FxHashSet<_> = body.outputs.iter().collect();
        let mut phis: Vec<_> = body
            .instrs()
            .rev()
            .filter(|id| shader[*id].is_phi() && !outputs.contains(id))
            .collect();
        let mut users: FxHashMap<InstrId, Vec<InstrId>> = FxHashMap::default();
        for &phi in phis.iter().rev() {
            for src in shader[phi].srcs.iter().filter(|src| shader[src.value].is_phi()) {
                users.entry(src.value).or_default().push(phi);
            }
        }
        while let Some(phi) = phis.pop() {
            if let Some((value, has_undefined)) = self.only_value(shader, phi)
                && !outputs.contains(&value)
                && is_available(phi, value, has_undefined)
            {
                self.0.insert(phi, value);
                // The phis that used it get another look.
                let mut waiting = users.remove(&phi).unwrap_or_default();
                waiting.retain(|user| !self.0.contains_key(user));
                phis.extend(&waiting);
                users.entry(value).or_default().extend(waiting);
            }
        }
    }

    /// Also tells whether it has an undefined operand.
    fn only_value(&mut self, shader: &Shader, phi: InstrId) -> Option<(InstrId, bool)> {
        let (mut defined, mut undefined) = (None, None);
        for src in &shader[phi].srcs {
            match self.resolve(src.value) {
                value if value == phi => {}
                value if matches!(shader[value].kind, Kind::Undef) => {
                    undefined = undefined.or(Some(value))
                }
                value if *defined.get_or_insert(value) != value => return None,
                _ => {}
            }
        }
        let value =
            defined.or(undefined).filter(|&value| shader[value].shape() == shader[phi].shape())?;
        (!self.0.contains_key(&phi)).then_some((value, undefined.is_some()))
    }

    /// Follows replacements to their end, and shortens the way for the next time.
    fn resolve(&mut self, mut value: InstrId) -> InstrId {
        while let Some(&next) = self.0.get(&value) {
            let after_next = self.0.get(&next).copied().unwrap_or(next);
            self.0.insert(value, after_next);
            value = after_next;
        }
        value
    }
}
