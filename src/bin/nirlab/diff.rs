//! `nirlab diff`

use crate::input::Input;
use crate::messages::{Ending, Failure};
use crate::{flags::ShaderNumber, output};
use anstyle::{AnsiColor, Style};
use nirlab::diff::{Change, Counts, LineDiff};
use nirlab::ir::Shader;
use nirlab::playground::Sides;
use nirlab::reproducer::unified;
use nirlab::text::{PLAIN_COLUMNS, wrap};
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
    let (before, after) = read_sides(a, b.as_deref(), shader, verbose)?;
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

/// Each input is dropped once it is read, since its text can take as much memory as its shader.
fn read_sides(
    a: &str,
    b: Option<&str>,
    shader: Option<ShaderNumber>,
    verbose: bool,
) -> Result<(Shader, Shader), Failure> {
    let read = |input: &Input| input.read_as_written(input.shader_index(shader), verbose);
    if let Some(b) = b {
        let before = read(&Input::open(a)?)?;
        return Ok((before, read(&Input::open(b)?)?));
    }
    let input = Input::open(a)?;
    if let Some(Sides { shader, against }) = input.sides(shader) {
        return Ok((
            input.read_as_written(against, verbose)?,
            input.read_as_written(shader, verbose)?,
        ));
    }
    read(&input)?;
    let number = input.shader_index(shader) + 1;
    Err(input.fail(format!("shader {number} has no previous state here; name a second input, or a later shader with --shader")))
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
        if diff.after.plain.is_none() {
            writeln!(out, "{style}{line}{style:#}")?;
            continue;
        }
        // Each row of a wrapped line has the sign.
        let text = line.to_string();
        let (sign, text) = text.split_at_checked(1).unwrap_or_default();
        for row in wrap(text, PLAIN_COLUMNS - 1) {
            writeln!(out, "{style}{sign}{row}{style:#}")?;
        }
    }
    out.flush()
}
