//! What the entry points of a module may use, all together.
//!
//! Counting NIR instructions is not enough. Five words of SPIR-V can copy an array of 65,536 values, search
//! all the blocks of a function or repeat a long string, and make no instruction. Such work counts in steps.

use super::error::{Result, TranslationError};
use crate::limits::{TRANSLATED_INSTRUCTIONS, TRANSLATION_STEPS};
use std::cell::Cell;

const TEXT_BYTES_IN_A_STEP: usize = 32;

#[derive(Default)]
pub struct Budget {
    steps: Cell<usize>,
    /// Those of the entry points that are done.
    instructions: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > TRANSLATION_STEPS {
            return Err(TranslationError::TooManySteps);
        }
        Ok(())
    }

    pub fn spend_on_text(&self, text: &str) -> Result<()> {
        self.spend(text.len() / TEXT_BYTES_IN_A_STEP)
    }

    /// Fails if there is no room for an entry point with this many instructions.
    pub fn check_room_for(&self, instructions: usize) -> Result<()> {
        if self.instructions.get() + instructions > TRANSLATED_INSTRUCTIONS {
            return Err(TranslationError::TooManyInstructions);
        }
        Ok(())
    }

    pub fn finish_entry_point(&self, instructions: usize) {
        self.instructions.set(self.instructions.get() + instructions);
    }
}
