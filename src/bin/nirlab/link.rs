//! `nirlab link`

use crate::case::Case;
use crate::messages::Outcome;
use crate::{Comparing, output};
use std::process::ExitCode;

pub fn link(Comparing { job, other }: &Comparing, base: &str, verbose: bool) -> Outcome {
    let case = Case::to_share(job, other.as_deref(), verbose)?;
    output::print(case.work.link(base).map_err(|message| case.fail(message))? + "\n")?;
    Ok(ExitCode::SUCCESS)
}
