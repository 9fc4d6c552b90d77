//! `nirlab blame`

use crate::input::Input;
use crate::messages::{CANNOT_TELL, DIFFERS, Ending, printable};
use crate::{flags::SearchFlags, output};
use nirlab::check::Log;
use nirlab::playground::ShaderInfo;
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

#[derive(clap::Args)]
pub struct BlameArguments {
    /// A file, `-` for standard input, or a share link
    log: String,
    #[command(flatten)]
    search: SearchFlags,
    /// Print the verdict on each step as JSON
    #[arg(long)]
    json: bool,
}

pub fn blame(arguments: &BlameArguments) -> Ending {
    let input = Input::open(&arguments.log)?;
    input.ensure_readable()?;
    let (log, shaders) = (input.session.log(), input.session.outline().shaders);
    let check = arguments.search.check_from(Log::effort())?;
    check
        .inputs
        .iter()
        .try_for_each(|inputs| log.require_known_names(inputs))
        .map_err(|error| input.fail(error))?;
    let mut steps = log.steps(check.inputs.clone());
    if steps.remaining() == 0 {
        let message = "no shader here has an earlier state; make a log with NIR_DEBUG=print, or compare two dumps with `check`";
        return Err(input.fail(message));
    }
    let judge = |(shader, inputs)| {
        let mut step = log.start(shader, Check { inputs, ..check.clone() });
        loop {
            if let Some(finding) = step.advance() {
                return Judged { shader, reason: finding.reason(), verdict: finding.verdict };
            }
        }
    };
    // Each step has its own copy of the inputs, so a step is taken only when a thread is free for it.
    let mut judged: Vec<_> =
        std::iter::from_fn(|| steps.take(log)).par_bridge().map(judge).collect();
    judged.sort_by_key(|step| step.shader);

    let mut out = output::buffered(io::stdout());
    if arguments.json {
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
        let label = shaders[shader].label.as_deref().unwrap_or("an unnamed pass");
        let stage = shaders[shader].short_stage().unwrap_or("shader".into());
        printable(&format!("{label} ({stage}, --shader {})", shader + 1))
    };
    let having = |word| judged.iter().filter(move |step| step.verdict.word() == word);
    match having("differs").next() {
        Some(Judged { shader, verdict: Verdict::Differs(found), reason }) => {
            writeln!(out, "The first pass at fault is {}: {}", title(*shader), printable(reason))?;
            writeln!(out, "Counterexample:\n{}", found.inputs)?;
            writeln!(out, "`reduce` and `report` take the same --shader.")?;
        }
        _ => writeln!(out, "No pass was found at fault.")?,
    }
    let counts = ["no difference", "rounding", "differs", "cannot tell"]
        .map(|word| format!("{word}: {}", having(word).count()));
    writeln!(out, "\nOf {} steps, {}.", judged.len(), counts.join(", "))?;
    for Judged { shader, verdict, reason } in judged {
        if !matches!(verdict, Verdict::NoDifference { .. }) {
            writeln!(out, "{:11}  {}: {}", verdict.word(), title(*shader), printable(reason))?;
        }
    }
    Ok(())
}
