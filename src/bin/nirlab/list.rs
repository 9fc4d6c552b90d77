//! `nirlab list`

use crate::input::Input;
use crate::messages::{Ending, printable};
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct ListArguments {
    /// A file, `-` for standard input, or a share link
    input: String,
    #[arg(long)]
    json: bool,
}

pub fn list(arguments: &ListArguments) -> Ending {
    let input = Input::open(&arguments.input)?;
    input.ensure_readable()?;
    let shaders = input.session.outline().shaders;
    let mut out = crate::output::buffered(io::stdout());
    if arguments.json {
        let entries = shaders.iter().map(
            |shader| json!({ "line": shader.line, "stage": shader.stage, "label": shader.label }),
        );
        crate::output::write_list(&mut out, entries)?;
    } else {
        writeln!(out, "shader      line  instructions  stage      label")?;
        for (number, shader) in (1..).zip(&shaders) {
            let stage = shader.short_stage().unwrap_or("-".into());
            let entry_point = input.session.language().and(shader.name.as_deref());
            let label = shader.label.as_deref().or(entry_point).unwrap_or("-");
            let row = format!(
                "{number:6}  {:8}  {:12}  {stage:9}  {label}",
                shader.line, shader.instructions
            );
            writeln!(out, "{}", printable(&row))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
