//! What a pass says about its work. Explanations and history are read from here.

use super::{Instr, InstrId, Span, VarId};
use crate::limits::Exceeded;
use std::{borrow::Cow, ops::Range};

#[derive(Clone, Debug, Default)]
pub struct Journal {
    #[doc(hidden)]
    pub stamps: Vec<Stamp>,
    pub warnings: Vec<Warning>,
    /// For a pass that is made of others: those that changed something, in order.
    #[doc(hidden)]
    pub parts: Vec<Part>,
    /// The limit that the result would have passed, if the pass left work undone for that reason.
    pub(crate) exceeded: Option<Exceeded>,
    /// Why the pass could not do what its options ask for.
    pub(crate) failure: Option<String>,
    /// What the result costs, if the pass can tell.
    #[doc(hidden)]
    pub summary: Option<String>,
    /// Many stamps share one remark.
    remarks: Vec<Cow<'static, str>>,
    /// Counts them from 1. A stamp before the first remark has 0.
    current_remark: u32,
}

const RECENT_REMARKS: usize = 12;

/// One run of a pass within another.
#[derive(Clone, Debug)]
pub struct Part {
    /// From 1.
    pub round: usize,
    pub pass: &'static str,
    pub stamps: Range<usize>,
    /// How many instructions it left.
    pub instructions: usize,
}

/// Records that a pass made, changed, moved or removed something.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub subject: Entity,
    /// What the pass was working on. It is the subject itself, unless the subject is new.
    pub source: Entity,
    remark: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Entity {
    Instr(InstrId),
    Var(VarId),
    Header,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Warning {
    /// The pasted text that it is about, if any.
    pub span: Option<Span>,
    pub message: String,
}

impl Journal {
    /// Whether the pass changed anything.
    pub fn has_changes(&self) -> bool {
        !self.stamps.is_empty()
    }

    /// Gives the reason for the stamps that follow.
    #[inline]
    pub fn remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        let remark = remark.into();
        // A pass gives the same few literals again and again, and those are known by their addresses.
        let recent = self.remarks.len().saturating_sub(RECENT_REMARKS);
        let known = self.remarks[recent..].iter().rposition(|it| std::ptr::eq(&**it, &*remark));
        self.current_remark = 1 + known.map_or(self.remarks.len(), |it| recent + it) as u32;
        if known.is_none() {
            self.remarks.push(remark);
        }
    }

    /// Records that an instruction was changed or removed.
    pub fn touch(&mut self, id: InstrId) {
        self.stamp(Entity::Instr(id), Entity::Instr(id));
    }

    #[inline]
    pub(crate) fn stamp(&mut self, subject: Entity, source: Entity) {
        self.stamps.push(Stamp { subject, source, remark: self.current_remark });
    }

    /// Makes the stamps since the last part a part of their own.
    pub(crate) fn end_part(&mut self, round: usize, pass: &'static str, instructions: usize) {
        let start = self.parts.last().map_or(0, |part| part.stamps.end);
        self.parts.push(Part { round, pass, stamps: start..self.stamps.len(), instructions });
    }

    #[doc(hidden)]
    pub fn remark_of(&self, stamp: &Stamp) -> &str {
        stamp.remark.checked_sub(1).map_or("", |index| &self.remarks[index as usize])
    }

    /// Warns that an instruction, `if` or loop stays as it is.
    pub(crate) fn leave(&mut self, instr: &Instr, reason: impl std::fmt::Display) {
        self.warn(Some(instr.span), format!("this {} stays: {reason}", instr.name()));
    }

    pub(crate) fn refuse(&mut self, limit: Exceeded) {
        self.exceeded = Some(limit);
        self.warn(None, limit.to_string());
    }

    pub(crate) fn fail(&mut self, reason: String) {
        self.failure = Some(reason.clone());
        self.warn(None, reason);
    }

    pub fn warn(&mut self, span: Option<Span>, message: impl Into<String>) {
        self.warnings.push(Warning { span, message: message.into() });
    }
}
