//! `nirlab report`

use crate::case::Case;
use crate::flags::{Comparing, DEFAULT_BASE, Definitions, SearchFlags};
use crate::messages::Ending;
use crate::output;
use nirlab::run::Checker;
use nirlab::text::Severity;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct ReportArguments {
    #[command(flatten)]
    comparing: Comparing,
    /// The address of the playground
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE)]
    base: String,
    /// What to say at its top
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    definitions: Definitions,
}

pub fn report(arguments: &ReportArguments, verbose: bool) -> Ending {
    let ReportArguments { comparing, base, note, search, definitions } = arguments;
    let mut case = Case::to_share(comparing, verbose)?;
    definitions.give_to(&mut case.input.session)?;
    // A lone shader can be reported too, but with no verdict.
    let subject = case.subject(&comparing.job)?;
    let finding = subject.checker(case.check(search, &subject)?).ok().map(Checker::conclude);
    drop(subject);
    let (mut input, mut work) = case.into_work(&comparing.job)?;
    work.note = note.clone().unwrap_or(work.note);
    let written = input.session.report(&work, finding.as_ref(), base);
    let written = written.map_err(|error| input.fail(error))?;

    let warn = |message: &str| input.say(Severity::Warning, message);
    if let Some(reason) = written.no_link {
        warn(&format!(
            "the link is too long, and is left out: {reason}. Try `nirlab reduce`, or attach the input as a reproducer file"
        ));
    }
    if written.is_link_local {
        warn(
            "others cannot open the link, as the report says; name a public playground with --base",
        );
    }
    output::print(written.markdown)?;
    Ok(ExitCode::SUCCESS)
}
