//! The robust passes promise something even of a run that is out of bounds.

use crate::check::align::Pair;
use crate::interp::{Incident, MemoryAccess, Name, Outcome, Space};
use crate::ir::{Access, Index, InstrId};
use crate::passes::Promise;

impl Pair {
    pub(in crate::check) fn has_guards(&self) -> bool {
        self.terms
            .promises
            .iter()
            .any(|it| matches!(it, Promise::GuardsBuffers { .. } | Promise::GuardsImages))
    }

    /// An access of the result that is out of bounds, although a pass has promised otherwise.
    pub(super) fn escape<'a>(&self, after: &'a Outcome) -> Option<&'a Incident> {
        after
            .out_of_bounds()
            .find(|(incident, access)| self.is_guarded(incident, access))
            .map(|(incident, _)| incident)
    }

    fn is_guarded(&self, incident: &Incident, access: &MemoryAccess) -> bool {
        match access.name.space {
            Space::Printf => {
                self.terms.promises.iter().any(|it| matches!(it, Promise::Printf { .. }))
            }
            Space::Image => self.promises(Promise::GuardsImages) && !access.is_past_array,
            _ => self
                .guarded_from(incident.instr, &access.name, access.bytes)
                .is_some_and(|least| access.size >= least),
        }
    }

    /// If one of the result's accesses is guarded, the least size of buffer for which that holds. A guard
    /// sends a stray access to offset 0, so the buffer must have room for it there.
    pub(in crate::check) fn guarded_from(
        &self,
        id: InstrId,
        name: &Name,
        bytes: u64,
    ) -> Option<u64> {
        let guards = |promise: &Promise| match (*promise, name.space) {
            (Promise::GuardsBuffers { ubo, vulkan, .. }, Space::Ubo) => {
                ubo && !(vulkan && *name == Name::only(Space::Ubo))
            }
            (Promise::GuardsBuffers { ssbo, .. }, Space::Ssbo) => ssbo,
            (Promise::GuardsBuffers { shared, .. }, Space::Shared) => {
                shared && self.after.shader.header.shared_size().is_some()
            }
            _ => false,
        };
        let instr = self.terms.promises.iter().any(guards).then(|| &self.after.shader[id])?;
        Access::of(instr).filter(|access| !access.is_variant)?;
        Some(bytes + instr.indices().number(Index::Base).max(0) as u64)
    }
}
