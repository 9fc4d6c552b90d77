//! What `run` and `draw` share.

use crate::files::{parse_inputs, read_inputs};
use crate::flags::Job;
use crate::input::Input;
use crate::lowering::lower;
use crate::messages::{CANNOT_TELL, Failure};
use nirlab::check::{Pair, Terms};
use nirlab::interp::Outcome;
use nirlab::ir::{InstrId, Shader};
use nirlab::playground::Problem;
use nirlab::reproducer::View;
use nirlab::run::Inputs;
use nirlab::text::Severity;
use std::{process::ExitCode, rc::Rc};

/// More warnings or notes of one kind would not be read.
const MAX_LISTED: usize = 50;

/// A shader after its passes, and the inputs that are given for it.
pub struct Runnable {
    pub input: Input,
    pub pair: Pair,
    pub given: Inputs,
    /// What the pair is made of.
    pub sides: [Rc<Shader>; 2],
    pub terms: Terms,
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
        let terms = Terms { promises: pipeline.promises(), ..input.session.terms(View::default()) };
        let pair = Pair::under(&before, &after, terms.clone());
        pair.require_known_names(&given).map_err(|error| input.fail(error))?;
        Ok(Self { pair, input, given, sides: [before, after], terms })
    }

    /// Says why a run did not come to its end.
    pub fn cannot_tell(&self, reason: &str, instr: Option<InstrId>) -> ExitCode {
        let (text, span) =
            (self.input.session.text(), instr.map(|id| self.pair.shader(true)[id].span));
        self.input.report([&Problem::error(format!("cannot tell: {reason}")).at(text, span)]);
        CANNOT_TELL.into()
    }

    pub fn warn_of(&self, outcome: &Outcome) {
        let warnings = outcome
            .warnings()
            .map(|(message, id)| (message, Some(self.pair.shader(true)[id].span)));
        let text = self.input.session.text();
        self.input.report(&Problem::list(MAX_LISTED, text, Severity::Warning, warnings));
    }

    /// Says what the results rest on besides the inputs that were given.
    pub fn note_inputs(&self, inputs: &Inputs, outcome: &Outcome, advice: &str) {
        let unused = outcome.unused(&self.given);
        let unused = unused.map(|name| format!("the run did not use {name} of the inputs"));
        let made_up =
            outcome.made_up().map(|(note, id)| (note, Some(self.pair.shader(true)[id].span)));
        let notes = self.pair.guesses().into_iter().chain(unused).map(|note| (note, None));
        let text = self.input.session.text();
        self.input.report(&Problem::list(MAX_LISTED, text, Severity::Note, notes.chain(made_up)));

        let mut defaults = inputs.data.keys().filter(|name| !self.given.data.contains_key(name));
        let mut names: Vec<_> =
            defaults.by_ref().take(MAX_LISTED).map(ToString::to_string).collect();
        if let more @ 1.. = defaults.count() {
            names.push(format!("{more} more"));
        }
        if !names.is_empty() {
            let names = names.join(", ");
            self.input
                .say(Severity::Note, format!("defaults were filled in for {names}; {advice}"));
        }
    }
}
