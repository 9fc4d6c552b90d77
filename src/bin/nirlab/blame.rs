//! `nirlab blame`

use crate::flags::{self, Definitions, SearchFlags, ShaderNumber};
use crate::input::Input;
use crate::messages::{CANNOT_TELL, DIFFERS, Ending, Failure, printable};
use crate::output;
use nirlab::check::{Fault, Log};
use nirlab::ir::Stage;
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
    #[command(flatten)]
    definitions: Definitions,
    /// Check only the shaders of this stage
    #[arg(long, value_parser = flags::stage)]
    stage: Option<Stage>,
    /// Start with the step that leads to this state, counting as --shader does
    #[arg(long, value_name = "N")]
    from: Option<ShaderNumber>,
    /// Leave out the steps of this pass; may be given several times
    #[arg(long, value_name = "PASS")]
    ignore: Vec<String>,
    /// A log that is known to be right. A pass that is accused there too is not accused here
    #[arg(long, value_name = "LOG")]
    baseline: Option<String>,
    /// Print the verdict on each step as JSON
    #[arg(long)]
    json: bool,
}

pub fn blame(arguments: &BlameArguments) -> Ending {
    let open = |path: &str| -> Result<Input, Failure> {
        let mut input = Input::open(path)?;
        input.ensure_readable()?;
        arguments.definitions.give_to(&mut input.session)?;
        Ok(input)
    };
    let input = open(&arguments.log)?;
    let (shaders, check) =
        (input.session.outline().shaders, arguments.search.check_from(Log::effort())?);
    let is_named = |pass: &&String| shaders.iter().any(|it| it.label.as_ref() == Some(pass));
    if let Some(pass) = arguments.ignore.iter().find(|pass| !is_named(pass)) {
        return Err(input.fail(format!("no state of this log comes from `{}`", printable(pass))));
    }
    let is_wanted = |shader: usize| {
        let ShaderInfo { stage, label, .. } = &shaders[shader];
        arguments.stage.is_none_or(|wanted| stage.as_deref() == Some(wanted.in_mesa()))
            && arguments.from.is_none_or(|first| shader + 1 >= first.get())
            && label.as_ref().is_none_or(|pass| !arguments.ignore.contains(pass))
    };
    let mut judged = judge(&input, &check, is_wanted)?;
    if let Some(baseline) = &arguments.baseline {
        excuse(&mut judged, &shaders, &open(baseline)?, &check)?;
    }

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

/// The verdicts on the wanted steps, in order.
fn judge(
    input: &Input,
    check: &Check,
    is_wanted: impl Fn(usize) -> bool + Sync,
) -> Result<Vec<Judged>, Failure> {
    let log = input.session.log();
    let names_are_known =
        check.inputs.iter().try_for_each(|inputs| log.require_known_names(inputs));
    names_are_known.map_err(|error| input.fail(error))?;
    let mut steps = log.steps(check.inputs.clone());
    if steps.remaining() == 0 {
        let message = "no shader here has an earlier state; make a log with NIR_DEBUG=print, or compare two dumps with `check`";
        return Err(input.fail(message));
    }
    let judge_step = |(shader, inputs)| {
        let mut step = log.start(shader, Check { inputs, ..check.clone() });
        loop {
            if let Some(finding) = step.advance() {
                return Judged { shader, reason: finding.reason(), verdict: finding.verdict };
            }
        }
    };
    // Each step has its own copy of the inputs, so a step is taken only when a thread is free for it.
    let wanted = std::iter::from_fn(|| steps.take(log)).filter(|&(shader, _)| is_wanted(shader));
    let mut judged: Vec<_> = wanted.par_bridge().map(judge_step).collect();
    judged.sort_by_key(|step| step.shader);
    if judged.is_empty() {
        return Err(input.fail("--stage, --from and --ignore leave no step to check"));
    }
    Ok(judged)
}

/// A pass that seems wrong in a right log does something that nirlab does not understand.
fn excuse(
    judged: &mut [Judged],
    shaders: &[ShaderInfo],
    baseline: &Input,
    check: &Check,
) -> Result<(), Failure> {
    let right_shaders = baseline.session.outline().shaders;
    let accused = |steps: &[Judged], shaders: &[ShaderInfo]| -> Vec<String> {
        let differing = steps.iter().filter(|step| step.verdict.word() == "differs");
        differing.filter_map(|step| shaders[step.shader].label.clone()).collect()
    };
    let is_among = |passes: &[String], it: &ShaderInfo| {
        passes.iter().any(|pass| it.label.as_ref() == Some(pass))
    };
    let suspects = accused(judged, shaders);
    if !right_shaders.iter().any(|it| it.previous.is_some() && is_among(&suspects, it)) {
        return Ok(());
    }
    let check = Check { inputs: None, ..check.clone() };
    let right_steps =
        judge(baseline, &check, |shader| is_among(&suspects, &right_shaders[shader]))?;
    let excused = accused(&right_steps, &right_shaders);
    for step in judged.iter_mut().filter(|step| step.verdict.word() == "differs") {
        if is_among(&excused, &shaders[step.shader]) {
            step.reason += ", but this pass seems wrong in the baseline too";
            step.verdict = Verdict::CannotTell(step.reason.clone());
        }
    }
    Ok(())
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
            if found.fault == Fault::Invalid {
                writeln!(out, "`opt` with the same --shader shows the line.")?;
            } else {
                writeln!(out, "Counterexample:\n{}", found.inputs)?;
                writeln!(out, "`reduce` and `report` take the same --shader.")?;
            }
        }
        _ => writeln!(out, "No pass was found at fault.")?,
    }
    let counts = ["no difference", "rounding", "differs", "cannot tell"]
        .map(|word| format!("{word}: {}", having(word).count()));
    let noun = if judged.len() == 1 { "step" } else { "steps" };
    writeln!(out, "\nOf {} {noun}, {}.", judged.len(), counts.join(", "))?;
    for Judged { shader, verdict, reason } in judged {
        if !matches!(verdict, Verdict::NoDifference { .. }) {
            writeln!(out, "{:11}  {}: {}", verdict.word(), title(*shader), printable(reason))?;
        }
    }
    Ok(())
}
