//! How large a shader is, by the measures that have a limit. nirlab must be able to read back what it makes.

use super::{Item, Shader};
use crate::limits::{self, Exceeded};

#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub instructions: usize,
    labels_and_braces: usize,
    /// The most `if`s and loops around any place.
    pub depth: usize,
    /// What it takes at least when it is printed.
    bytes: usize,
}

impl Extent {
    /// Deeper lines are printed at this level, or a deep shader would be mostly spaces.
    pub const INDENTED_LEVELS: usize = 64;

    pub fn of(shader: &Shader) -> Self {
        let parts = shader.bodies().map(|body| Self::of_items(&body.items));
        parts.fold(Self::default(), Self::plus)
    }

    pub fn of_items(items: &[Item]) -> Self {
        let (mut extent, mut depth) = (Self::default(), 0_usize);
        for item in items {
            match item {
                Item::Instr(_) => extent.instructions += 1,
                Item::Open(_) => depth += 1,
                Item::Close(_) => depth = depth.saturating_sub(1),
                _ => {}
            }
            extent.depth = extent.depth.max(depth);
            extent.bytes = extent.bytes.saturating_add(line_bytes(depth));
        }
        Self { labels_and_braces: items.len() - extent.instructions, ..extent }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            instructions: self.instructions.saturating_add(other.instructions),
            labels_and_braces: self.labels_and_braces.saturating_add(other.labels_and_braces),
            depth: self.depth.max(other.depth),
            bytes: self.bytes.saturating_add(other.bytes),
        }
    }

    /// The same code within so many more `if`s and loops. Its further indentation is not counted.
    pub fn within(self, levels: usize) -> Self {
        Self { depth: self.depth + levels, ..self }
    }

    /// Even an empty function has a line, for its block.
    pub fn is_empty(self) -> bool {
        self.bytes == 0
    }

    /// Without a function that is part of it. The depth stays, since others may be as deep.
    pub fn minus(self, part: Self) -> Self {
        Self {
            instructions: self.instructions.saturating_sub(part.instructions),
            labels_and_braces: self.labels_and_braces.saturating_sub(part.labels_and_braces),
            bytes: self.bytes.saturating_sub(part.bytes),
            ..self
        }
    }

    /// Adds instructions at this depth, unless there is no room for them.
    pub fn grow(&mut self, instructions: usize, depth: usize) -> Result<(), Exceeded> {
        let bytes = instructions.saturating_mul(line_bytes(depth));
        *self =
            self.plus(Self { instructions, labels_and_braces: 0, depth, bytes }).within_limits()?;
        Ok(())
    }

    pub fn within_limits(self) -> Result<Self, Exceeded> {
        if self.instructions > limits::INSTRUCTIONS {
            Err(Exceeded::Instructions)
        } else if self.labels_and_braces > limits::FRAME_LINES {
            Err(Exceeded::FrameLines)
        } else if self.depth > limits::NESTING {
            Err(Exceeded::Nesting)
        } else if self.bytes > limits::TEXT_BYTES {
            Err(Exceeded::PrintedText)
        } else {
            Ok(self)
        }
    }
}

/// The indentation, and the shortest instruction that a large function can have.
fn line_bytes(depth: usize) -> usize {
    4 * depth.min(Extent::INDENTED_LEVELS) + 24
}
