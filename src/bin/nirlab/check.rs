//! `nirlab check`

use crate::input::Input;
use crate::lowering::lower;
use crate::messages::{CANNOT_TELL, DIFFERS, Failure, Outcome, printable};
use crate::run::read_inputs;
use crate::{Effort, Job};
use nirlab::ir::Shader;
use nirlab::playground::Place;
use nirlab::run::{Check, Checker, Verdict};
use nirlab::text::Locator;
use serde_json::json;
use std::io::{self, Write};
use std::{process::ExitCode, rc::Rc};

pub fn check(
    job: &Job,
    other: Option<&str>,
    effort: &Effort,
    as_json: bool,
    verbose: bool,
) -> Outcome {
    let input = Input::open(&job.input)?;
    let check = effort.check()?;
    let shader = Rc::new(input.read(input.shader_index(job.shader), verbose)?);
    let against = input
        .linked
        .as_ref()
        .and_then(|work| work.view.against)
        .filter(|_| job.passes.is_none() && job.shader.is_none());
    let second = other.map(Input::open).transpose()?;
    let between_dumps = |before: &Rc<Shader>, after: &Rc<Shader>| -> Result<_, Failure> {
        let pipeline = input.pipeline(Some(job.passes.as_deref().unwrap_or_default()))?;
        Ok(Checker::of_dumps(before, after, &pipeline.promises(), check.clone()))
    };
    let checker = match (&second, against) {
        (Some(second), _) => between_dumps(
            &shader,
            &Rc::new(second.read(second.shader_index(job.shader), verbose)?),
        )?,
        (None, Some(against)) => between_dumps(&Rc::new(input.read(against, verbose)?), &shader)?,
        (None, None) => {
            let pipeline = input.pipeline(job.passes.as_deref())?;
            lower(&input, job, &pipeline, &shader)?;
            Checker::of_passes(shader, &pipeline, check.clone())
        }
    };
    let verdict = checker.finish();
    let mut out = io::stdout().lock();
    match &verdict {
        _ if as_json => writeln!(out, "{}", verdict_json(&verdict))?,
        Verdict::Differs(found) => {
            writeln!(out, "{}", printable(&verdict.to_string()))?;
            let text = second.as_ref().unwrap_or(&input).session.text();
            if let Some(span) = found.span {
                writeln!(
                    out,
                    "That instruction comes from line {}.",
                    Place::of(&mut Locator::new(text), span).line
                )?;
            }
            if let Some(((_, pass), fix)) = found.pass.zip(found.fix) {
                writeln!(out, "This is a known hole, which {pass}({fix}=true) closes.")?;
            }
            writeln!(out, "Counterexample:\n{}", found.inputs)?;
        }
        _ => writeln!(out, "{}", printable(&verdict.to_string()))?,
    }
    Ok(ExitCode::from(match verdict {
        Verdict::NoDifference { .. } => 0,
        Verdict::Differs(_) => DIFFERS,
        Verdict::CannotTell(_) => CANNOT_TELL,
    }))
}

fn verdict_json(verdict: &Verdict) -> serde_json::Value {
    match verdict {
        Verdict::NoDifference { runs, discarded } => {
            json!({ "verdict": "no difference", "runs": runs, "discarded": discarded })
        }
        Verdict::CannotTell(reason) => json!({ "verdict": "cannot tell", "reason": reason }),
        Verdict::Differs(found) => json!({
            "verdict": "differs",
            "pass": found.pass.map(|(_, name)| name),
            "reason": found.message,
            "fix": found.fix,
            "inputs": serde_json::from_str::<serde_json::Value>(&found.inputs.to_string()).ok(),
        }),
    }
}

impl Effort {
    pub fn check(&self) -> Result<Check, Failure> {
        let check = Check {
            seed: self.seed,
            inputs: self.inputs.as_deref().map(read_inputs).transpose()?,
            // A script can wait longer than someone who is typing.
            max_steps: 20_000_000,
            ..Check::default()
        };
        Ok(self.runs.map_or(check.clone(), |runs| Check {
            max_runs: runs.get(),
            max_steps: 1 << 56,
            ..check
        }))
    }
}
