//! `nirlab run`

use crate::input::{Input, read_text};
use crate::lowering::lower;
use crate::messages::{self, CANNOT_TELL, Failure, Outcome, printable};
use crate::{Job, output};
use nirlab::interp::{self, End, Pair, Space};
use nirlab::ir::Span;
use nirlab::playground::{Place, Problem};
use nirlab::run::{Inputs, InputsError};
use nirlab::text::Severity;
use std::io::{self, Write};
use std::{process::ExitCode, rc::Rc};

/// More warnings or notes of one kind would not be read.
const MAX_LISTED: usize = 50;

pub fn run(job: &Job, inputs_path: Option<&str>, as_json: bool, verbose: bool) -> Outcome {
    let input = Input::open(&job.input)?;
    let pipeline = input.pipeline(job.passes.as_deref())?;
    let linked = input.linked.as_ref().map_or("", |work| &work.run_inputs);
    let given = inputs_path.map_or_else(|| parse_inputs("<link>", linked), read_inputs)?;
    let before = Rc::new(input.read(input.shader_index(job.shader), verbose)?);
    let after = Rc::new(lower(&input, job, &pipeline, &before)?);
    let pair = Pair::new(&before, &after, &pipeline.promises());
    let (inputs, outcome) = pair.run_after(given.clone());

    let say = |severity, message, span| {
        input.report([&Problem::new(severity, message, input.session.text(), span)])
    };
    let say_first = |severity, messages: Vec<(String, Option<Span>)>| {
        let more = messages.len().saturating_sub(MAX_LISTED);
        let rest = (more > 0).then(|| (format!("and {more} more"), None));
        for (message, span) in messages.into_iter().take(MAX_LISTED).chain(rest) {
            say(severity, message, span);
        }
    };
    let incidents = outcome.incidents.iter();
    let incidents =
        incidents.map(|incident| (incident.message.clone(), Some(after[incident.instr].span)));
    say_first(Severity::Warning, incidents.collect());
    match &outcome.end {
        End::Finished => {}
        End::OutOfSteps => say(
            Severity::Error,
            format!(
                "cannot tell: the step budget of {} instructions ran out",
                nirlab::limits::STEPS
            ),
            None,
        ),
        End::Stuck { instr, reason } => {
            say(Severity::Error, format!("cannot tell: {reason}"), instr.map(|id| after[id].span))
        }
    }
    if outcome.end != End::Finished {
        return Ok(CANNOT_TELL.into());
    }
    let unused =
        outcome.unused(&given).map(|name| format!("the run did not use {name} of the inputs"));
    let notes = pair.guesses().into_iter().chain(unused);
    say_first(Severity::Note, notes.map(|note| (note, None)).collect());
    let mut defaults = inputs.data.keys().filter(|name| !given.data.contains_key(name));
    let mut names: Vec<_> = defaults.by_ref().take(MAX_LISTED).map(ToString::to_string).collect();
    if let more @ 1.. = defaults.count() {
        names.push(format!("{more} more"));
    }
    if !names.is_empty() {
        let note = format!("defaults were filled in for {}; --json shows them", names.join(", "));
        say(Severity::Note, note, None);
    }

    let printed = pair.printed_after(&outcome);
    if let Some(dropped @ 1..) = printed.as_ref().map(|buffer| buffer.dropped) {
        say(Severity::Note, format!("{dropped} of the printf calls left no record"), None);
    }
    let mut out = output::buffered(io::stdout());
    if as_json {
        writeln!(out, "{}", outcome.to_json(&inputs, printed.as_ref()))?;
    } else {
        write_results(&mut out, &inputs, &outcome)?;
        printed
            .iter()
            .flat_map(|buffer| buffer.text().lines().map(printable).collect::<Vec<_>>())
            .try_for_each(|line| writeln!(out, "{line}"))?;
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
        let listing = outcome.listing(inputs, name);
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
    if outcome.is_discarded {
        writeln!(out, "the fragment is discarded")?;
    }
    Ok(())
}

pub fn read_inputs(path: &str) -> Result<Inputs, Failure> {
    let text = read_text(path).map_err(|error| Failure::input(path, "", &Problem::error(error)))?;
    if text.trim().is_empty() {
        return Err(Failure::input(
            path,
            "",
            &Problem::error("the file is empty; `{}` asks for the defaults"),
        ));
    }
    parse_inputs(path, &text)
}

fn parse_inputs(name: &str, text: &str) -> Result<Inputs, Failure> {
    text.parse().map_err(|InputsError { message, position, .. }| {
        let place = position.map(|(line, column)| Place {
            line: line as u32,
            column: column as u32,
            from: 0,
            to: 1,
        });
        messages::print(name, text, &Problem { place, ..Problem::error(message) });
        Failure::BadInput
    })
}
