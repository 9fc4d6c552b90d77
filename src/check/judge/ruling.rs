//! What one run of both sides shows.

use crate::interp::{Name, Space};
use crate::ir::Span;
use std::collections::BTreeMap;

pub enum Ruling {
    Agrees,
    /// The original is not defined on these inputs, or the promises say nothing of them.
    Discarded(String),
    /// One side could not be run to its end, or each difference rests on something that nirlab does not know.
    Unknown(String),
    /// The results are far apart, and the original's are too unsteady to say whether rightly so.
    Unsteady(Unsteadiness, Difference),
    Differs(Difference),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unsteadiness {
    /// They rest on a NaN, an infinity or a denormal.
    OpenFloat,
    Race,
    /// Small errors grow into large ones.
    Amplification,
}

/// A ruling, and what else can be learned from the run.
pub struct Trial {
    pub ruling: Ruling,
    /// Each result that differs.
    pub marks: BTreeMap<Name, Mark>,
    /// The result that the ruling tells of, and its first differing byte.
    pub told: Option<(Name, u64)>,
    /// A difference that rests only on ops without a meaning which both sides call alike.
    pub suspicion: Option<Difference>,
    /// The steps of the original alone.
    pub own_steps: u64,
    /// The steps of all runs together.
    pub steps: u64,
    pub is_endless: bool,
    /// Whether the sides agree only if the original rounds or prints in another of the ways that it may.
    pub needs_other_reading: bool,
    /// Whether the original's lanes get in each other's way within a workgroup, and between two.
    pub races: [bool; 2],
}

/// What a result that differs comes to, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Rounding,
    Doubtful,
    Differs,
}

/// How much to spend on telling a fault from rounding, and a hang from a long run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    Quick,
    Thorough,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub kind: Fault,
    pub message: String,
    /// The input's text that an instruction at fault comes from.
    pub span: Option<Span>,
}

/// The ways to break a promise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    WrongValue(Space),
    OutOfBounds(Space),
    UndefinedBehaviour,
    Race,
    Hang,
    /// The result breaks one of the validator's rules, so it cannot be run at all.
    Invalid,
    /// Any of those, but only as an inexact transformation may cause it.
    Rounding,
}

impl Ruling {
    pub fn is_fault(&self) -> bool {
        matches!(self, Self::Differs(difference) if difference.kind != Fault::Rounding)
    }
}
