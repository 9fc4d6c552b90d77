//! `nirlab list`

use crate::input::Input;
use crate::messages::{Outcome, printable};
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

pub fn list(argument: &str, as_json: bool) -> Outcome {
    let input = Input::open(argument)?;
    let shaders = input.session.outline().shaders;
    if let Some(refused) = input.session.refused_shader() {
        input.read(refused, false)?;
    }
    let mut out = crate::output::buffered(io::stdout());
    if as_json {
        let entries = shaders.iter().map(
            |shader| json!({ "line": shader.line, "stage": shader.stage, "label": shader.label }),
        );
        crate::output::write_list(&mut out, entries)?;
    } else {
        writeln!(out, "shader      line  instructions  stage      label")?;
        for (number, shader) in (1..).zip(&shaders) {
            let stage = shader
                .stage
                .as_deref()
                .unwrap_or("-")
                .trim_start_matches("MESA_SHADER_")
                .to_lowercase();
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
