//! `nirlab diff`

use crate::ShaderNumber;
use crate::input::Input;
use crate::messages::{Failure, Outcome};
use anstyle::{AnsiColor, Style};
use nirlab::diff::{Change, Counts, LineDiff};
use nirlab::playground::Problem;
use nirlab::reproducer::unified;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn diff(
    a: &str,
    b: Option<&str>,
    shader: Option<ShaderNumber>,
    as_json: bool,
    verbose: bool,
) -> Outcome {
    let first = Input::open(a)?;
    let index = first.shader_index(shader);
    let shader_of_first = first.read(index, verbose)?;
    let (before, after) = match b {
        Some(b) => {
            let second = Input::open(b)?;
            (shader_of_first, second.read(second.shader_index(shader), verbose)?)
        }
        None => {
            let linked = first
                .linked
                .as_ref()
                .and_then(|work| work.view.against)
                .filter(|_| shader.is_none());
            let previous = linked.or_else(|| first.session.outline().shaders.get(index)?.previous).ok_or_else(|| {
                let message = format!("shader {} has no previous state here; name a second input, or a later shader with --shader", index + 1);
                Failure::input(&first.name, "", &Problem::error(message))
            })?;
            (first.read(previous, verbose)?, shader_of_first)
        }
    };
    let diff = LineDiff::of_dumps(&before, &after);
    if as_json {
        let Counts { added, removed, changed, moved, unchanged } = diff.counts;
        let counts = json!({ "added": added, "removed": removed, "changed": changed + moved, "unchanged": unchanged });
        writeln!(io::stdout(), "{counts}")?;
    } else {
        write_diff(&diff)?;
    }
    Ok(ExitCode::from(u8::from(!diff.is_empty())))
}

pub fn write_diff(diff: &LineDiff) -> io::Result<()> {
    let mut out = io::BufWriter::new(anstream::stdout().lock());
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
