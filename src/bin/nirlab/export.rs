//! `nirlab export`

use crate::case::Case;
use crate::messages::{CANNOT_TELL, Outcome};
use crate::{Job, output};
use nirlab::export::MesaTest;
use nirlab::playground::Problem;
use nirlab::text::Severity;
use std::process::ExitCode;

pub fn export(job: &Job, verbose: bool) -> Outcome {
    let case = Case::open(job, None, verbose)?;
    let test = MesaTest::of(&case.subject(job)?).map_err(|message| case.fail(message))?;
    let note = |message| Problem { severity: Severity::Note, ..Problem::error(message) };
    let problems = test.notes.iter().map(note).chain(test.gaps.iter().map(Problem::error));
    case.input.report(&problems.collect::<Vec<_>>());
    output::print(test.code)?;
    Ok(if test.gaps.is_empty() { ExitCode::SUCCESS } else { CANNOT_TELL.into() })
}
