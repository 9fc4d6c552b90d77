//! `nirlab check`

use crate::case::Case;
use crate::messages::{CANNOT_TELL, DIFFERS, Failure, Outcome, printable};
use crate::run::read_inputs;
use crate::{Comparing, Effort, output};
use nirlab::check::PROOF_ASSUMPTIONS;
use nirlab::playground::{Place, Problem};
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text::{Locator, Severity};
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn check(
    Comparing { job, other }: &Comparing,
    effort: &Effort,
    allows_rounding: bool,
    as_json: bool,
    verbose: bool,
) -> Outcome {
    let case = Case::open(job, other.as_deref(), verbose)?;
    let (subject, check) = (case.subject(job)?, effort.check()?);
    case.require_two_sides(&subject)?;
    let mut checker = match &subject.pipeline {
        Some(pipeline) => Checker::of_passes(subject.before, pipeline, check),
        None => {
            let promises = case.promising_passes(job)?.promises();
            Checker::of_dumps(&subject.before, &subject.after, &promises, check)
        }
    };
    for message in checker.assumptions() {
        case.input.report([&Problem { severity: Severity::Note, ..Problem::error(message) }]);
    }
    let verdict = checker.run_to_end();
    let is_allowed = allows_rounding && verdict.word() == "rounding";
    let mut out = output::buffered(io::stdout());
    match &verdict {
        _ if as_json => {
            writeln!(out, "{}", verdict_json(&verdict, is_allowed, checker.is_proved()))?
        }
        Verdict::Differs(found) if is_allowed => {
            writeln!(out, "rounding: {}", printable(&found.message))?
        }
        Verdict::Differs(found) => {
            writeln!(out, "{}", printable(&verdict.to_string()))?;
            let text = case.input.session.text();
            if let Some(span) = found.span {
                writeln!(
                    out,
                    "That instruction comes from line {}.",
                    Place::of(&mut Locator::new(text), span).line
                )?;
            }
            let source = case.input.session.source_text().filter(|_| found.span.is_none());
            if let Some(place) =
                source.zip(found.first_change).and_then(|(text, span)| Place::within(text, span))
            {
                writeln!(out, "The two sides first differ in line {}.", place.line)?;
            }
            if let Some(((_, pass), fix)) = found.pass.zip(found.fix) {
                writeln!(out, "This is a known hole, which {pass}({fix}=true) closes.")?;
            }
            writeln!(out, "Counterexample:\n{}", found.inputs)?;
        }
        _ => writeln!(out, "{}", printable(&verdict.to_string()))?,
    }
    if checker.is_proved() && !as_json {
        writeln!(out, "Proved {PROOF_ASSUMPTIONS}.")?;
    }
    out.flush()?;
    Ok(ExitCode::from(match verdict {
        Verdict::NoDifference { .. } => 0,
        Verdict::Differs(_) if is_allowed => 0,
        Verdict::Differs(_) => DIFFERS,
        Verdict::CannotTell(_) => CANNOT_TELL,
    }))
}

fn verdict_json(verdict: &Verdict, is_allowed: bool, is_proved: bool) -> serde_json::Value {
    match verdict {
        Verdict::NoDifference { runs, discarded } => {
            json!({ "verdict": "no difference", "runs": runs, "discarded": discarded, "proved": is_proved })
        }
        Verdict::CannotTell(reason) => json!({ "verdict": "cannot tell", "reason": reason }),
        Verdict::Differs(found) => json!({
            "verdict": if is_allowed { "rounding" } else { "differs" },
            "rounding": found.is_rounding(),
            "pass": found.pass.map(|(_, name)| name),
            "reason": if found.is_rounding() { format!("only rounding: {}", found.message) } else { found.message.clone() },
            "fix": found.fix,
            "inputs": serde_json::from_str::<serde_json::Value>(&found.inputs.to_string()).ok(),
        }),
    }
}

impl Effort {
    pub fn check(&self) -> Result<Check, Failure> {
        // A script can wait longer than someone who is typing.
        self.check_from(Check { max_steps: 20_000_000, ..Check::default() })
    }

    pub fn check_from(&self, usual: Check) -> Result<Check, Failure> {
        let check = Check {
            seed: self.seed,
            inputs: self.inputs.as_deref().map(read_inputs).transpose()?,
            ..usual
        };
        Ok(self.runs.map_or(check.clone(), |runs| Check {
            max_runs: runs.get(),
            max_steps: 1 << 56,
            ..check
        }))
    }
}
