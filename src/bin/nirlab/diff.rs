//! `nirlab diff`

use crate::input::Input;
use crate::messages::Ending;
use crate::{flags::ShaderNumber, output};
use anstyle::{AnsiColor, Style};
use nirlab::diff::{Change, Counts, LineDiff};
use nirlab::playground::Sides;
use nirlab::reproducer::unified;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct DiffArguments {
    /// A file, `-` for standard input, or a share link
    a: String,
    b: Option<String>,
    /// The shader of the log, or of each input, counting from 1
    #[arg(long, value_name = "N")]
    shader: Option<ShaderNumber>,
    /// Print only the numbers of instructions added, removed, changed and unchanged
    #[arg(long)]
    json: bool,
}

pub fn diff(arguments: &DiffArguments, verbose: bool) -> Ending {
    let &DiffArguments { ref a, ref b, shader, json } = arguments;
    let first = Input::open(a)?;
    let index = first.shader_index(shader);
    let (before, after) = match (b, first.sides(shader)) {
        (Some(b), _) => {
            let (before, second) = (first.read_as_written(index, verbose)?, Input::open(b)?);
            (before, second.read_as_written(second.shader_index(shader), verbose)?)
        }
        (None, Some(Sides { shader, against })) => {
            (first.read_as_written(against, verbose)?, first.read_as_written(shader, verbose)?)
        }
        (None, None) => {
            first.read_as_written(index, verbose)?;
            let message = format!(
                "shader {} has no previous state here; name a second input, or a later shader with --shader",
                index + 1
            );
            return Err(first.fail(message));
        }
    };
    let diff = LineDiff::of_dumps(&before, &after);
    if json {
        let Counts { added, removed, changed, moved, unchanged } = diff.counts;
        let counts = json!({ "added": added, "removed": removed, "changed": changed + moved, "unchanged": unchanged });
        output::print(format!("{counts}\n"))?;
    } else {
        write_diff(&diff)?;
    }
    Ok(ExitCode::from(u8::from(!diff.is_empty())))
}

pub fn write_diff(diff: &LineDiff) -> io::Result<()> {
    let mut out = output::buffered(anstream::stdout().lock());
    for line in unified::lines(diff) {
        let style = match line.change {
            None => AnsiColor::Cyan.on_default(),
            Some(Change::Moved) => AnsiColor::Blue.on_default(),
            Some(Change::Added) => AnsiColor::Green.on_default(),
            Some(Change::Removed) => AnsiColor::Red.on_default(),
            Some(_) => Style::new(),
        };
        writeln!(out, "{style}{line}{style:#}")?;
    }
    out.flush()
}
