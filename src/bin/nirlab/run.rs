//! `nirlab run`, and what `draw` shares with it.

use crate::input::{Input, read_text};
use crate::lowering::lower;
use crate::messages::{self, CANNOT_TELL, Failure, Outcome, printable};
use crate::{Job, output};
use nirlab::check::Pair;
use nirlab::interp::{self, End, Space};
use nirlab::ir::{InstrId, Shader};
use nirlab::playground::{Place, Problem};
use nirlab::run::{Inputs, InputsError};
use nirlab::text::Severity;
use std::io::{self, Write};
use std::{process::ExitCode, rc::Rc};

/// More warnings or notes of one kind would not be read.
const MAX_LISTED: usize = 50;

/// A shader after its passes, and the inputs that are given for it.
pub struct Runnable {
    pub input: Input,
    pub pair: Pair,
    pub given: Inputs,
    after: Rc<Shader>,
}

impl Runnable {
    pub fn new(
        input: Input,
        job: &Job,
        inputs_path: Option<&str>,
        verbose: bool,
    ) -> Result<Self, Failure> {
        let pipeline = input.pipeline_for(job)?;
        let linked = input.linked.as_ref().map_or("", |work| &work.run_inputs);
        let given = inputs_path.map_or_else(|| parse_inputs("<link>", linked), read_inputs)?;
        let before = Rc::new(input.read(input.shader_index(job.shader), verbose)?);
        let after = if pipeline.0.is_empty() {
            before.clone()
        } else {
            Rc::new(lower(&input, job, &pipeline, &before)?)
        };
        Ok(Self { pair: Pair::new(&before, &after, &pipeline.promises()), input, given, after })
    }

    pub fn say(&self, severity: Severity, message: String, instr: Option<InstrId>) {
        let span = instr.map(|id| self.after[id].span);
        self.input.report([&Problem::new(severity, message, self.input.session.text(), span)]);
    }

    fn say_first(
        &self,
        severity: Severity,
        mut messages: impl Iterator<Item = (String, Option<InstrId>)>,
    ) {
        messages
            .by_ref()
            .take(MAX_LISTED)
            .for_each(|(message, instr)| self.say(severity, message, instr));
        if let more @ 1.. = messages.count() {
            self.say(severity, format!("and {more} more"), None);
        }
    }

    pub fn warn_of(&self, outcome: &interp::Outcome) {
        self.say_first(
            Severity::Warning,
            outcome.warnings().map(|(message, instr)| (message.into(), Some(instr))),
        );
    }

    /// Says what the results rest on besides the inputs that were given.
    pub fn note_inputs(&self, inputs: &Inputs, outcome: &interp::Outcome, advice: &str) {
        let unused = outcome
            .unused(&self.given)
            .map(|name| format!("the run did not use {name} of the inputs"));
        let notes = self.pair.guesses().into_iter().chain(unused).map(|note| (note, None));
        self.say_first(
            Severity::Note,
            notes.chain(outcome.made_up().map(|(note, instr)| (note, Some(instr)))),
        );
        let mut defaults = inputs.data.keys().filter(|name| !self.given.data.contains_key(name));
        let mut names: Vec<_> =
            defaults.by_ref().take(MAX_LISTED).map(ToString::to_string).collect();
        if let more @ 1.. = defaults.count() {
            names.push(format!("{more} more"));
        }
        if !names.is_empty() {
            self.say(
                Severity::Note,
                format!("defaults were filled in for {}; {advice}", names.join(", ")),
                None,
            );
        }
    }
}

pub fn run(job: &Job, inputs_path: Option<&str>, as_json: bool, verbose: bool) -> Outcome {
    let runnable = Runnable::new(Input::open_for(job, &job.input)?, job, inputs_path, verbose)?;
    let pair = &runnable.pair;
    let (inputs, outcome) = pair.run_after(runnable.given.clone());
    runnable.warn_of(&outcome);
    let failure = match outcome.honest_end() {
        End::Finished => None,
        End::OutOfSteps => Some((
            format!("the step budget of {} instructions ran out", nirlab::limits::STEPS),
            None,
        )),
        End::Stuck { instr, reason } => Some((reason, instr)),
    };
    if let Some((reason, instr)) = failure {
        runnable.say(Severity::Error, format!("cannot tell: {reason}"), instr);
        return Ok(CANNOT_TELL.into());
    }
    runnable.note_inputs(&inputs, &outcome, "--json shows them");

    let printed = pair.printed_after(&outcome);
    if let Some(dropped @ 1..) = printed.as_ref().map(|buffer| buffer.dropped) {
        runnable.say(Severity::Note, format!("{dropped} of the printf calls left no record"), None);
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
    if outcome.is_discarded() {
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
