//! `nirlab blame`

use crate::input::Input;
use crate::messages::{CANNOT_TELL, DIFFERS, Failure, Outcome, printable};
use crate::{Effort, output};
use nirlab::check::Log;
use nirlab::playground::{Problem, ShaderInfo};
use nirlab::run::{Check, Verdict};
use rayon::prelude::*;
use serde_json::json;
use std::io::{self, Write};
use std::process::ExitCode;

/// The verdict on one state.
struct Judged {
    shader: usize,
    verdict: Verdict,
    reason: String,
}

pub fn blame(argument: &str, effort: &Effort, as_json: bool) -> Outcome {
    let input = Input::open(argument)?;
    if let Some(refused) = input.session.refused_shader() {
        input.read(refused, false)?;
    }
    let (log, shaders) = (input.session.log(), input.session.outline().shaders);
    let check = effort.check_from(Log::effort())?;
    let mut steps = log.steps(check.inputs.clone());
    if steps.remaining() == 0 {
        let message = "no shader here has an earlier state; make a log with NIR_DEBUG=print, or compare two dumps with `check`";
        return Err(Failure::input(&input.name, "", &Problem::error(message)));
    }
    let steps: Vec<_> = std::iter::from_fn(|| steps.take(log)).collect();
    let judged: Vec<_> = steps
        .into_par_iter()
        .with_max_len(1)
        .map(|(shader, inputs)| {
            let mut step = log.start(shader, Check { inputs, ..check.clone() });
            let verdict = loop {
                if let Some(verdict) = step.advance() {
                    break verdict;
                }
            };
            Judged { shader, reason: step.reason(&verdict), verdict }
        })
        .collect();

    let mut out = output::buffered(io::stdout());
    if as_json {
        let rows = judged.iter().map(|Judged { shader, verdict, reason }| {
            json!({ "shader": shader + 1, "label": shaders[*shader].label, "verdict": verdict.word(), "reason": reason })
        });
        output::write_list(&mut out, rows)?;
    } else {
        write_text(&mut out, &judged, &shaders)?;
    }
    out.flush()?;
    let has = |word| judged.iter().any(|step| step.verdict.word() == word);
    Ok(ExitCode::from(match () {
        _ if has("differs") => DIFFERS,
        _ if has("cannot tell") => CANNOT_TELL,
        _ => 0,
    }))
}

fn write_text(out: &mut impl Write, judged: &[Judged], shaders: &[ShaderInfo]) -> io::Result<()> {
    let title = |shader: usize| {
        let ShaderInfo { label, stage, .. } = &shaders[shader];
        let stage =
            stage.as_deref().unwrap_or("shader").trim_start_matches("MESA_SHADER_").to_lowercase();
        format!(
            "{} ({stage}, --shader {})",
            label.as_deref().unwrap_or("an unnamed pass"),
            shader + 1
        )
    };
    let having = |word| judged.iter().filter(move |step| step.verdict.word() == word);
    match having("differs").next() {
        Some(Judged { shader, verdict: Verdict::Differs(found), reason }) => {
            writeln!(
                out,
                "{}",
                printable(&format!("The first pass at fault is {}: {reason}", title(*shader)))
            )?;
            writeln!(out, "Counterexample:\n{}", found.inputs)?;
            writeln!(out, "`reduce` and `report` take the same --shader.")?;
        }
        _ => writeln!(out, "No pass was found at fault.")?,
    }
    let counts = ["no difference", "rounding", "differs", "cannot tell"]
        .map(|word| format!("{word}: {}", having(word).count()));
    writeln!(out, "\nOf {} steps, {}.", judged.len(), counts.join(", "))?;
    for Judged { shader, verdict, reason } in
        judged.iter().filter(|step| step.verdict.word() != "no difference")
    {
        writeln!(
            out,
            "{}",
            printable(&format!("{:11}  {}: {reason}", verdict.word(), title(*shader)))
        )?;
    }
    Ok(())
}
