//! Members without names. Mesa prints `&%0->` for each, so only their order tells them apart.
//!
//! The derefs into one struct count its members from 0, and start again after a brace or a printf.
//! Where that gives the wrong member, nirlab prints the position: `&%0->#2`.

use crate::ir::{DerefStep, Entity, InstrId, Shader};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct MemberCounter(FxHashMap<Entity, usize>);

impl MemberCounter {
    pub fn restart(&mut self) {
        // Clearing would take as long as the map was ever large, at each brace.
        if !self.0.is_empty() {
            self.0 = FxHashMap::default();
        }
    }

    /// Counts a deref into `parent`. Returns the position that it has if it states none.
    pub fn count(&mut self, shader: &Shader, parent: InstrId, stated: Option<usize>) -> usize {
        let owner = match shader[parent].deref().map(|deref| &deref.step) {
            Some(&DerefStep::Var(variable)) => Entity::Var(variable),
            _ => Entity::Instr(parent),
        };
        let next = self.0.entry(owner).or_default();
        std::mem::replace(next, stated.unwrap_or(*next).saturating_add(1))
    }
}

/// The 2 of `#2`.
pub fn stated_position(member: &str) -> Option<usize> {
    member.strip_prefix('#')?.parse().ok()
}
