//! `nirlab link`

use crate::case::Case;
use crate::flags::{Comparing, DEFAULT_BASE};
use crate::messages::Ending;
use crate::output;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct LinkArguments {
    #[command(flatten)]
    comparing: Comparing,
    /// The address of the playground
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE)]
    base: String,
}

pub fn link(LinkArguments { comparing, base }: &LinkArguments, verbose: bool) -> Ending {
    let case = Case::to_share(comparing, verbose)?;
    output::print(case.work.link(base).map_err(|error| case.input.fail(error))? + "\n")?;
    Ok(ExitCode::SUCCESS)
}
