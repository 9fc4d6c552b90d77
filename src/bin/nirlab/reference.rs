//! `nirlab passes`: the list of passes, as text or as the tables of the manual.

use crate::report::Failure;
use nirlab::playground::catalog;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn passes(markdown: bool) -> Result<ExitCode, Failure> {
    let mut out = io::stdout().lock();
    for pass in catalog().passes {
        match markdown {
            true if pass.options.is_empty() => {
                writeln!(out, "## {}\n\n{}\n", pass.name, pass.summary)?
            }
            true => writeln!(
                out,
                "## {}\n\n{}\n\n| Option | Default | Effect |\n| --- | --- | --- |",
                pass.name, pass.summary
            )?,
            false => writeln!(out, "{}\n    {}", pass.name, pass.summary)?,
        }
        for option in &pass.options {
            let (name, default, help) = (option.name, &option.default, option.help);
            let dagger = if option.closes_hole { " †" } else { "" };
            let others: String =
                option.choices.iter().skip(1).map(|choice| format!(" (or {choice})")).collect();
            match markdown {
                true => writeln!(out, "| `{name}`{dagger} | `{default}`{others} | {help} |")?,
                false => writeln!(out, "    {name}={default}{others}{dagger}\n        {help}")?,
            }
        }
        writeln!(out)?;
    }
    writeln!(out, "† closes a known hole in the published algorithm.")?;
    Ok(ExitCode::SUCCESS)
}
