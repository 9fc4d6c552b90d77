//! What a check comes to.

use super::ruling::Fault;
use crate::interp::Inputs;
use crate::ir::Span;
use std::fmt;

/// A verdict with all that goes with it. Every view of a check shows this.
#[derive(Clone, Debug)]
pub struct Finding {
    pub verdict: Verdict,
    /// Whether "no difference" holds for all inputs, under [`crate::check::PROOF_ASSUMPTIONS`].
    pub is_proved: bool,
    /// What was learned from one of two dumps, and taken to be right.
    pub assumptions: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The counts are those of the pass that had the fewest runs.
    NoDifference {
        runs: u32,
        discarded: u32,
    },
    Differs(Box<Counterexample>),
    CannotTell(String),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The first pass at fault: its position in the pipeline, and its name.
    pub pass: Option<(usize, &'static str)>,
    #[doc(hidden)]
    pub fault: Fault,
    pub message: String,
    pub span: Option<Span>,
    /// For a wrong result of a pass, the first instruction that the first invocation computes otherwise.
    #[doc(hidden)]
    pub first_change: Option<Span>,
    pub inputs: Inputs,
    /// The option of that pass that closes this hole.
    pub fix: Option<&'static str>,
}

impl Finding {
    /// The verdict without its first word, and what it takes for granted.
    pub fn reason(&self) -> String {
        let reason = match &self.verdict {
            Verdict::NoDifference { .. } => self.verdict.to_string(),
            Verdict::Differs(found) => found.message.clone(),
            Verdict::CannotTell(reason) => reason.clone(),
        };
        self.assumptions.iter().fold(reason, |reason, assumption| format!("{reason}; {assumption}"))
    }
}

impl From<Verdict> for Finding {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, is_proved: false, assumptions: Vec::new() }
    }
}

impl Counterexample {
    /// Whether the sides differ only as an inexact transformation may: in last bits, or on NaN,
    /// infinity and the sign of zero where the code does not ask to preserve them.
    pub fn is_rounding(&self) -> bool {
        self.fault == Fault::Rounding
    }
}

impl Verdict {
    /// Its word in JSON: `no difference`, `rounding`, `differs` or `cannot tell`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::NoDifference { .. } => "no difference",
            Self::Differs(found) if found.is_rounding() => "rounding",
            Self::Differs(_) => "differs",
            Self::CannotTell(_) => "cannot tell",
        }
    }
}

/// One line, without the inputs.
impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoDifference { runs, discarded } => {
                write!(f, "no difference in {runs} run{}", if *runs == 1 { "" } else { "s" })?;
                if *discarded > 0 {
                    write!(f, " ({discarded} more discarded)")?;
                }
                Ok(())
            }
            Self::CannotTell(reason) => write!(f, "cannot tell: {reason}"),
            Self::Differs(found) if found.is_rounding() => {
                write!(f, "differs, but only in rounding: {}", found.message)
            }
            Self::Differs(found) => match found.pass {
                Some((_, pass)) => write!(f, "differs after {pass}: {}", found.message),
                None => write!(f, "differs: {}", found.message),
            },
        }
    }
}
