//! What a pass says about its work. Explanations and history are read from here.

use super::{InstrId, Span, VarId};
use std::borrow::Cow;

#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub stamps: Vec<Stamp>,
    pub warnings: Vec<Warning>,
    /// Many stamps share one remark.
    remarks: Vec<Cow<'static, str>>,
}

/// Records that a pass made, changed, moved or removed something.
#[derive(Clone, Copy, Debug)]
pub struct Stamp {
    pub subject: Subject,
    /// What the pass was working on. It is the subject itself, unless the subject is new.
    pub source: Subject,
    remark: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Instr(InstrId),
    Var(VarId),
    Header,
}

#[derive(Clone, Debug)]
pub struct Warning {
    /// The pasted text that it is about, if any.
    pub span: Option<Span>,
    pub message: String,
}

impl Journal {
    /// Gives the reason for the stamps that follow.
    pub fn remark(&mut self, remark: impl Into<Cow<'static, str>>) {
        let remark = remark.into();
        if self.remarks.last() != Some(&remark) {
            self.remarks.push(remark);
        }
    }

    pub fn stamp(&mut self, subject: Subject, source: Subject) {
        self.stamps.push(Stamp { subject, source, remark: self.remarks.len() });
    }

    pub fn remark_of(&self, stamp: &Stamp) -> &str {
        stamp.remark.checked_sub(1).map_or("", |index| &self.remarks[index])
    }

    pub fn warn(&mut self, span: Option<Span>, message: impl Into<String>) {
        self.warnings.push(Warning { span, message: message.into() });
    }
}
