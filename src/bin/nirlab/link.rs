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
    let (input, work) = Case::to_share(comparing, verbose)?.into_work(&comparing.job)?;
    output::print(work.link(base).map_err(|error| input.fail(error))? + "\n")?;
    Ok(ExitCode::SUCCESS)
}
