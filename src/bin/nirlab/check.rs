//! `nirlab check`

use crate::case::Case;
use crate::flags::{Comparing, Definitions, SearchFlags};
use crate::messages::{CANNOT_TELL, DIFFERS, Ending, printable};
use crate::output;
use nirlab::check::{Finding, PROOF_ASSUMPTIONS};
use nirlab::playground::TextRange;
use nirlab::run::Verdict;
use nirlab::text::{Locator, Severity};
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct CheckArguments {
    #[command(flatten)]
    comparing: Comparing,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    definitions: Definitions,
    /// Exit with 0 if two dumps differ only in rounding
    #[arg(long)]
    allow_rounding: bool,
    /// Print the verdict and the counterexample as JSON
    #[arg(long)]
    json: bool,
}

pub fn check(arguments: &CheckArguments, verbose: bool) -> Ending {
    let Comparing { job, other } = &arguments.comparing;
    let mut case = Case::open(job, other.as_deref(), verbose)?;
    arguments.definitions.give_to(&mut case.input.session)?;
    let subject = case.subject(job)?;
    case.require_two_sides(&subject)?;
    let checker = subject.checker(case.check(&arguments.search, &subject)?);
    let Finding { verdict, is_proved, assumptions } =
        checker.map_err(|error| case.input.fail(error))?.conclude();
    for message in assumptions {
        case.input.say(Severity::Note, message);
    }
    let is_allowed = arguments.allow_rounding && verdict.word() == "rounding";
    let mut out = output::buffered(io::stdout());
    match &verdict {
        _ if arguments.json => writeln!(out, "{}", verdict_json(&verdict, is_allowed, is_proved))?,
        Verdict::Differs(found) if is_allowed => {
            writeln!(out, "rounding: {}", printable(&found.message))?
        }
        Verdict::Differs(found) => {
            writeln!(out, "{}", printable(&verdict.to_string()))?;
            let session = &case.input.session;
            let first_change = session.source_text().zip(found.first_change);
            if let Some(span) = found.span {
                let line = Locator::new(session.text()).locate(span.start).line;
                writeln!(out, "That instruction comes from line {line}.")?;
            } else if let Some(place) =
                first_change.and_then(|(text, span)| TextRange::within(text, span))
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
    if is_proved && !arguments.json {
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
