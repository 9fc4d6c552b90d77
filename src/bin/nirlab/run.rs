//! `nirlab run`

use crate::input::Input;
use crate::messages::{Ending, printable};
use crate::runnable::Runnable;
use crate::{
    flags::{Definitions, Job},
    output,
};
use nirlab::interp::{self, End, Space};
use nirlab::run::Inputs;
use nirlab::text::Severity;
use std::io::{self, Write};
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct RunArguments {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    definitions: Definitions,
    /// A JSON file with the buffers and other inputs; what it lacks gets a default
    #[arg(long, value_name = "FILE")]
    inputs: Option<String>,
    /// Print the final memory in the shape of the inputs
    #[arg(long)]
    json: bool,
}

pub fn run(
    RunArguments { job, definitions, inputs, json }: &RunArguments,
    verbose: bool,
) -> Ending {
    let mut input = Input::open_for(job, &job.input)?;
    definitions.give_to(&mut input.session)?;
    let runnable = Runnable::new(input, job, inputs.as_deref(), verbose)?;
    let pair = &runnable.pair;
    let (inputs, outcome) = pair.run_after(runnable.given.clone());
    runnable.warn_of(&outcome);
    match outcome.honest_end() {
        End::Finished => {}
        End::OutOfSteps => {
            let reason =
                format!("the step budget of {} instructions ran out", nirlab::limits::STEPS);
            return Ok(runnable.cannot_tell(&reason, None));
        }
        End::Stuck { instr, reason } => return Ok(runnable.cannot_tell(&reason.to_string(), instr)),
    }
    runnable.note_inputs(&inputs, &outcome, "--json shows them");

    let printed = pair.printed_after(&outcome);
    if let Some(dropped @ 1..) = printed.as_ref().map(|buffer| buffer.dropped) {
        runnable.input.say(Severity::Note, format!("{dropped} of the printf calls left no record"));
    }
    let mut out = output::buffered(io::stdout());
    if *json {
        writeln!(out, "{}", outcome.to_json(&inputs, printed.as_ref()))?;
    } else {
        write_results(&mut out, &inputs, &outcome)?;
        for line in printed.map(|buffer| buffer.text()).unwrap_or_default().lines() {
            writeln!(out, "{}", printable(line))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Each piece of memory that was written, in rows of 32 bytes.
fn write_results(
    out: &mut impl Write,
    inputs: &Inputs,
    outcome: &interp::Outcome,
) -> io::Result<()> {
    const ROW_BYTES: u64 = 32;
    for name in outcome.results().filter(|name| name.space != Space::Printf) {
        let listing = outcome.readout(inputs, name);
        let element = listing.element();
        writeln!(out, "{}", printable(&name.to_string()))?;
        let mut rows: Vec<_> =
            listing.written().iter().map(|position| position - position % ROW_BYTES).collect();
        rows.dedup();
        for start in rows {
            let positions = (start..start.saturating_add(ROW_BYTES).min(listing.size()))
                .step_by(element.bytes() as usize);
            let values = positions.map(|position| {
                listing
                    .get(position, element)
                    .map_or("?".into(), |bits| listing.element_at(position).show(bits))
            });
            writeln!(out, "{start:8}: {}", values.collect::<Vec<_>>().join(" "))?;
        }
    }
    for (number, value) in &outcome.values {
        let components = value
            .components
            .iter()
            .map(|component| component.known().map_or("?".into(), |bits| format!("{bits:#x}")));
        writeln!(out, "%{number} = {}", components.collect::<Vec<_>>().join(", "))?;
    }
    if outcome.is_discarded() {
        writeln!(out, "the fragment is discarded")?;
    }
    Ok(())
}
