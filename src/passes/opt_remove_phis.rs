//! A phi that gets the same value on every path is that value:
//!
//! ```text
//! %p = phi b1: %a, b2: %a
//! %q = phi b0: %a, b7: %q            (a loop that does not change it)
//! %r = phi b1: %a, b2: undefined     (anything will do, so %a will)
//! ```

use super::{Options, Pass, Promise};
use crate::ir::*;
use la_arena::ArenaMap;
use rustc_hash::FxHashMap;

pub static PASS: Pass = Pass {
    name: "opt_remove_phis",
    summary: "Replaces a phi that has only one possible value with that value.",
    looks_for: "phi with only one possible value",
    options: &[],
    applies: has_needless_phi,
    run,
    promise: |_| Promise::SameBits,
};

fn has_needless_phi(shader: &Shader) -> bool {
    let mut finder = None;
    let mut phis = shader.code().filter(|(_, instr)| instr.is_phi());
    phis.any(|(phi, _)| {
        finder.get_or_insert_with(|| Finder::new(shader)).only_value(shader, phi).is_some()
    })
}

fn run(shader: &mut Shader, _: &Options, journal: &mut Journal) {
    let mut phis: Vec<_> =
        shader.code().filter(|(_, instr)| instr.is_phi()).map(|(id, _)| id).collect();
    if phis.is_empty() {
        return;
    }
    let mut users: FxHashMap<InstrId, Vec<InstrId>> = FxHashMap::default();
    for &phi in &phis {
        for src in shader[phi].srcs.iter().filter(|src| shader[src.value].is_phi()) {
            users.entry(src.value).or_default().push(phi);
        }
    }

    // When a phi goes, the phis that use it get another look.
    let mut finder = Finder::new(shader);
    phis.reverse();
    while let Some(phi) = phis.pop() {
        if let Some(value) = finder.only_value(shader, phi) {
            finder.replacements.insert(phi, value);
            let waiting = users.remove(&phi).unwrap_or_default();
            let remaining = waiting.iter().filter(|user| !finder.replacements.contains_idx(**user));
            phis.extend(remaining.clone());
            users.entry(value).or_default().extend(remaining);
        }
    }

    journal.remark("removed: it can have only one value, which its users now read directly");
    rewrite(shader, journal, |b| {
        let value = finder.resolve(b.id());
        if value != b.id() {
            b.replace_with(value.into());
        }
        Ok(())
    });
}

struct Finder {
    dominators: Dominators,
    /// Each instruction's block, and that block's position. What a fragment leaves for the missing
    /// code has none, and stays.
    blocks: ArenaMap<InstrId, (BlockId, usize)>,
    replacements: ArenaMap<InstrId, InstrId>,
}

impl Finder {
    fn new(shader: &Shader) -> Self {
        let mut blocks = ArenaMap::with_capacity(shader.instrs.len());
        for body in shader.bodies() {
            let mut block = None;
            for (position, item) in body.items.iter().enumerate() {
                match (*item, block) {
                    (Item::Block(id), _) => block = Some((id, position)),
                    (Item::Instr(id), Some(block)) => _ = blocks.insert(id, block),
                    _ => {}
                }
            }
            for &output in &body.outputs {
                blocks.remove(output);
            }
        }
        Self { dominators: Dominators::of(shader), blocks, replacements: ArenaMap::default() }
    }

    fn only_value(&mut self, shader: &Shader, phi: InstrId) -> Option<InstrId> {
        let (block, position) =
            *self.blocks.get(phi).filter(|_| !self.replacements.contains_idx(phi))?;
        let (mut defined, mut undefined) = (None, None);
        for src in &shader[phi].srcs {
            match self.resolve(src.value) {
                value if value == phi => {}
                value if shader[value].kind == Kind::Undef => undefined = undefined.or(Some(value)),
                value if *defined.get_or_insert(value) != value => return None,
                _ => {}
            }
        }
        let value = defined.or(undefined)?;
        let is_available = match self.blocks.get(value) {
            None => shader[value].is_free() && undefined.is_none(),
            Some(&(home, _)) if self.dominators.subtree(block).is_some() => {
                self.dominators.strictly_dominates(home, block)
            }
            // A fragment has no dominators, but a value on every path in has to come from above.
            Some(&(_, home)) => {
                home < position && undefined.is_none() && shader[phi].srcs.len() > 1
            }
        };
        (is_available && shader[value].shape() == shader[phi].shape()).then_some(value)
    }

    /// Follows replacements to their end, and shortens the way for the next time.
    fn resolve(&mut self, mut value: InstrId) -> InstrId {
        while let Some(&next) = self.replacements.get(value) {
            let after_next = self.replacements.get(next).copied().unwrap_or(next);
            self.replacements.insert(value, after_next);
            value = after_next;
        }
        value
    }
}
