//! `nirlab export`

use crate::case::Case;
use crate::messages::{CANNOT_TELL, Ending};
use crate::{flags::Job, output};
use nirlab::export::MesaTest;

use nirlab::text::Severity;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct ExportArguments {
    #[command(flatten)]
    job: Job,
}

pub fn export(ExportArguments { job }: &ExportArguments, verbose: bool) -> Ending {
    let case = Case::open(job, None, verbose)?;
    let test = MesaTest::of(&case.subject(job)?).map_err(|error| case.input.fail(error))?;
    test.notes.iter().for_each(|note| case.input.say(Severity::Note, note));
    test.gaps.iter().for_each(|gap| case.input.say(Severity::Error, gap));
    output::print(test.code)?;
    Ok(if test.gaps.is_empty() { ExitCode::SUCCESS } else { CANNOT_TELL.into() })
}
