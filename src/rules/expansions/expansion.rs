//! An expansion, as it was read. It has no sizes yet, since those come from each instruction.

use super::formula::{Formula, Guard};
use super::indices::{GivenIndex, WantedIndex};
use super::ops::{Op, likely_meant};
use super::site::Site;
use crate::ir::{AluFlags, AluOp, Jump, Shape, Span, Swizzle, Text};
use crate::text::syntax::Result;
use std::ops::Range;

#[derive(Debug)]
pub struct Expansion {
    /// Of its first line.
    pub span: Span,
    pub line: u32,
    pub(super) head: Head,
    pub(super) body: Vec<Line>,
    /// The name of each value. The operands of the head come first.
    pub(super) values: Vec<String>,
    /// The comment above it.
    pub(super) comment: Text,
    /// The most `if`s and loops around any of its lines.
    pub(super) depth: usize,
}

/// Which instructions it replaces.
#[derive(Debug)]
pub struct Head {
    pub op: Op,
    pub name: Text,
    pub flags: AluFlags,
    pub has_value: bool,
    pub shape: Option<Shape>,
    pub operands: usize,
    pub indices: Vec<WantedIndex>,
    pub guard: Option<Guard>,
}

#[derive(Debug)]
pub struct Line {
    pub action: Action,
    /// The value that it defines.
    pub value: Option<usize>,
    pub size: Option<Size>,
    pub operands: Vec<Operand>,
    /// Its comment, or the last one above it.
    pub reason: Text,
    pub range: Range<usize>,
}

/// Each `If`, `Else`, `Loop` and `Close` starts a block. They are counted from 1, after the block that was there.
#[derive(Debug)]
pub enum Action {
    Op {
        op: Op,
        name: Text,
        flags: AluFlags,
        indices: Vec<GivenIndex>,
    },
    /// Its operands are its components.
    Constant,
    Undefined,
    /// The block that each operand arrives from.
    Phi(Vec<usize>),
    If,
    /// Every `if` has one.
    Else,
    Loop,
    Close,
    Jump(Jump),
    Yield,
}

#[derive(Debug)]
pub enum Operand {
    Value { value: usize, swizzle: Swizzle, range: Range<usize> },
    Number(Formula),
}

#[derive(Debug)]
pub enum Size {
    Fixed(Shape),
    Computed { bits: Formula, components: Option<Formula> },
}

impl Expansion {
    /// The op that it replaces, without an `@`.
    pub fn op(&self) -> &str {
        &self.head.name
    }

    /// The same with the flags that it must have, if it is an ALU op.
    pub fn alu_op(&self) -> Option<(AluOp, AluFlags)> {
        Some((AluOp::named(self.op())?, self.head.flags))
    }

    /// A known op with nearly that name, if its own is not known.
    pub fn likely_meant(&self) -> Option<&'static str> {
        if self.head.op.is_known() { None } else { likely_meant(self.op()) }
    }

    /// The value that it yields, if it yields all of one.
    pub(super) fn yielded(&self) -> Option<usize> {
        let last = self.body.last()?;
        match (&last.action, &last.operands[..]) {
            (Action::Yield, [Operand::Value { value, swizzle, .. }]) if swizzle.is_empty() => {
                Some(*value)
            }
            _ => None,
        }
    }

    /// Whether a line has the op that is replaced. It then inherits what it does not state.
    pub(super) fn is_same_op(&self, line: &Line) -> bool {
        matches!(&line.action, Action::Op { name, .. } if *name == self.head.name)
    }
}

impl Head {
    /// The site is known to have this op.
    pub fn fits(&self, site: &Site) -> Result<bool> {
        let has_form = site.operands.len() == self.operands
            && (site.result.components > 0) == self.has_value
            && self.shape.is_none_or(|shape| shape == site.result)
            && site.flags.contains(self.flags)
            && self.indices.iter().all(|index| index.is_met(site));
        match &self.guard {
            Some(guard) if has_form => guard.holds(site),
            _ => Ok(has_form),
        }
    }
}

impl Action {
    pub fn starts_block(&self) -> bool {
        matches!(self, Self::If | Self::Else | Self::Loop | Self::Close)
    }
}

impl Operand {
    pub fn range(&self) -> &Range<usize> {
        match self {
            Self::Value { range, .. } | Self::Number(Formula { range, .. }) => range,
        }
    }
}
