//! Holds a run to its limits of steps and memory.
//!
//! All that can grow as a run goes on adds to its footprint. That is tested after each lane's op, so a
//! run passes the limit by no more than one op can add.

use super::{Machine, OrEnd};
use crate::interp::End;
use crate::interp::memory::bytes_of;
use crate::limits::{self, Exceeded};
use crate::semantics::Component;

/// What an entry in a list or a table counts, apart from its text.
const ENTRY_FOOTPRINT: u64 = 32;

impl Machine<'_, '_> {
    pub(super) fn charge(&mut self, steps: u64) -> OrEnd {
        self.outcome.steps = self.outcome.steps.saturating_add(steps);
        if self.outcome.steps > self.settings.max_steps {
            return Err(End::OutOfSteps);
        }
        self.check_memory()
    }

    pub(super) fn check_memory(&mut self) -> OrEnd {
        if self.footprint + self.feed.footprint <= limits::RUN_BYTES {
            return Ok(());
        }
        self.outcome.is_out_of_memory = true;
        Err(End::because(Exceeded::RunBytes))
    }

    /// Counts a new entry in a list or a table.
    pub(super) fn count_entry(&mut self, text_bytes: usize) {
        self.footprint += ENTRY_FOOTPRINT + text_bytes as u64;
    }

    /// Every store goes through here, so that each new page is counted.
    pub(super) fn put(
        &mut self,
        region: usize,
        position: u64,
        bits: u8,
        component: Component,
        is_float: bool,
    ) {
        let region = &mut self.regions[region];
        let before = region.footprint();
        region.store(position, bits, component, is_float);
        if self.settings.doubts.is_some() {
            let entry = (component.doubt, self.outcome.doubted.time);
            region
                .byte_doubts
                .extend((0..bytes_of(bits)).map(|byte| (position.wrapping_add(byte), entry)));
        }
        self.footprint += region.footprint() - before;
    }

    pub(super) fn put_word(&mut self, region: usize, position: u64, word: u64) {
        self.put(region, position, 32, Component::exact(word).doubted(self.doubt), false);
    }
}
