//! `nirlab report`

use crate::case::Case;
use crate::messages::Outcome;
use crate::{Comparing, Effort, output};
use nirlab::playground::Problem;
use nirlab::run::Checker;
use nirlab::text::Severity;
use std::process::ExitCode;

pub fn report(
    Comparing { job, other }: &Comparing,
    base: &str,
    note: Option<String>,
    effort: &Effort,
    verbose: bool,
) -> Outcome {
    let mut case = Case::to_share(job, other.as_deref(), verbose)?;
    // A lone shader can be reported too, but with no verdict.
    let verdict = case.subject(job)?.checker(effort.check()?).ok().map(Checker::finish);
    case.work.note = note.unwrap_or(case.work.note);
    if case.work.input != case.input.session.text() {
        case.input.session.load(std::mem::take(&mut case.work.input), |_| {});
    }
    let written = case.input.session.report(&case.work, verdict.as_ref(), base);
    let written = written.map_err(|message| case.fail(message))?;

    let warn = |message| {
        case.input.report([&Problem { severity: Severity::Warning, ..Problem::error(message) }])
    };
    if let Some(reason) = written.no_link {
        warn(format!(
            "the link is too long, and is left out: {reason}. Try `nirlab reduce`, or attach the input as a reproducer file"
        ));
    }
    if written.is_link_local {
        warn(
            "others cannot open the link, as the report says; name a public playground with --base"
                .into(),
        );
    }
    output::print(written.markdown)?;
    Ok(ExitCode::SUCCESS)
}
