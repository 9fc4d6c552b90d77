//! `nirlab passes`: the passes and presets, as text or as the entries of the manual.

use crate::messages::Ending;
use crate::output;
use nirlab::passes::{Group, PRESETS, PassOption, Promise, Step, Value};
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct PassesArguments {
    /// Print the tables of docs/passes.md
    #[arg(long, hide = true)]
    markdown: bool,
}

pub fn passes(arguments: &PassesArguments) -> Ending {
    let out = &mut output::buffered(io::stdout());
    if arguments.markdown { write_markdown(out) } else { write_text(out) }?;
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn write_text(out: &mut impl Write) -> io::Result<()> {
    for group in Group::ALL {
        writeln!(out, "# {}\n", group.title())?;
        for pass in group.passes() {
            writeln!(out, "{}\n    {}", pass.name, pass.summary)?;
            for option @ PassOption { name, default, help, .. } in pass.options {
                let (others, dagger) = (other_choices(option), dagger(option));
                writeln!(out, "    {name}={}{others}{dagger}\n        {help}", written(*default))?;
            }
            writeln!(out)?;
        }
    }
    writeln!(out, "# Presets\n")?;
    for preset in PRESETS {
        writeln!(
            out,
            "{}\n    {}. {}\n    = {}\n",
            preset.name, preset.title, preset.why, preset.passes
        )?;
    }
    writeln!(
        out,
        "† closes a known hole in the published algorithm. With `=false`, the pass is as published."
    )
}

fn write_markdown(out: &mut impl Write) -> io::Result<()> {
    for pass in Group::ALL.into_iter().flat_map(Group::passes) {
        let promise = Step::new(pass).promise();
        writeln!(out, "### {}\n\n{}\n", pass.name, pass.summary)?;
        // The manual states the usual promise once, at its top.
        if promise != Promise::SameBits {
            writeln!(out, "**Promise.** {promise}\n")?;
        }
        if !pass.options.is_empty() {
            writeln!(out, "| Option | Default | Effect |\n| --- | --- | --- |")?;
            for option @ PassOption { name, default, help, .. } in pass.options {
                let (others, dagger) = (other_choices(option), dagger(option));
                writeln!(out, "| `{name}`{dagger} | `{}`{others} | {help} |", written(*default))?;
            }
            writeln!(out)?;
        }
    }
    for preset in PRESETS {
        writeln!(
            out,
            "### {}\n\n{}. {}\n\n`{}`\n",
            preset.name, preset.title, preset.why, preset.passes
        )?;
    }
    Ok(())
}

fn written(default: Value) -> String {
    if default == Value::Text { r#""""#.into() } else { default.to_string() }
}

fn other_choices(option: &PassOption) -> String {
    option.choices.iter().skip(1).map(|choice| format!(" (or {choice})")).collect()
}

fn dagger(option: &PassOption) -> &'static str {
    if option.closes_hole { " †" } else { "" }
}
