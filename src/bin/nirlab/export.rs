//! `nirlab export`

use crate::case::Case;
use crate::flags::{Job, SearchFlags};
use crate::messages::{CANNOT_TELL, Ending};
use crate::output;
use nirlab::export::MesaTest;
use nirlab::run::Checker;
use nirlab::text::Severity;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct ExportArguments {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn export(ExportArguments { job, search }: &ExportArguments, verbose: bool) -> Ending {
    let case = Case::open(job, None, verbose)?;
    let subject = case.subject(job)?;
    MesaTest::require_short(&subject).map_err(|error| case.input.fail(error))?;
    let finding = subject.checker(case.check(search, &subject)?).ok().map(Checker::conclude);
    let test = MesaTest::of(&subject, finding.as_ref()).map_err(|error| case.input.fail(error))?;
    test.notes.iter().for_each(|note| case.input.say(Severity::Note, note));
    test.gaps.iter().for_each(|gap| case.input.say(Severity::Error, gap));
    output::print(test.code)?;
    Ok(if test.gaps.is_empty() { ExitCode::SUCCESS } else { CANNOT_TELL.into() })
}
