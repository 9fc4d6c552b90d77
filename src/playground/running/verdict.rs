//! How a check stands.

use crate::check::Verdict;
use crate::playground::TextRange;
use serde::Serialize;

#[derive(Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum CheckReport {
    Checking {
        pass: Option<&'static str>,
        runs: u32,
    },
    NoDifference {
        runs: u32,
        discarded: u32,
        /// If it is proved, for which inputs.
        #[serde(skip_serializing_if = "Option::is_none")]
        proved: Option<&'static str>,
    },
    CannotTell {
        reason: String,
    },
    Differs {
        /// The first pass at fault, and its position among those that are on.
        pass: Option<(usize, &'static str)>,
        message: String,
        /// The counterexample, as JSON.
        inputs: String,
        /// The option that closes the hole.
        fix: Option<&'static str>,
        /// Whether the sides differ only as an inexact transformation may.
        rounding: bool,
        /// Where the instruction at fault comes from, if the input is source.
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<TextRange>,
    },
}

impl CheckReport {
    pub(super) fn new(verdict: &Verdict, is_proved: bool, source: Option<&str>) -> Self {
        match verdict {
            &Verdict::NoDifference { runs, discarded } => Self::NoDifference {
                runs,
                discarded,
                proved: is_proved.then_some(crate::check::PROOF_ASSUMPTIONS),
            },
            Verdict::CannotTell(reason) => Self::CannotTell { reason: reason.clone() },
            Verdict::Differs(found) => Self::Differs {
                pass: found.pass,
                message: found.message.clone(),
                inputs: found.inputs.to_string(),
                fix: found.fix,
                rounding: found.is_rounding(),
                source: source
                    .zip(found.span.or(found.first_change))
                    .and_then(|(source, span)| TextRange::within(source, span)),
            },
        }
    }
}
