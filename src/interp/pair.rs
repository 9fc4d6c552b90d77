//! Two states of a shader, ready to run on the same inputs.

use super::conventions::Conventions;
use super::inputs::{Defaults, Feed};
use super::machine::{self, Settings};
use super::printf::Formats;
use super::program::Program;
use super::{End, Inputs, Name, Outcome, PrintfBuffer};
use crate::ir::Shader;
use crate::limits;
use crate::passes::Promise;
use crate::semantics::Certainty;
use std::rc::Rc;

pub struct Pair {
    pub(crate) before: Program,
    pub(crate) after: Program,
    /// Those of the passes between the two. None are known for two dumps.
    pub(crate) promises: Vec<Promise>,
    pub(crate) conventions: Conventions,
}

/// Both sides' runs, and the inputs with all that was filled in.
pub struct Runs {
    pub inputs: Inputs,
    pub before: Outcome,
    pub after: Outcome,
}

impl Pair {
    pub fn new(before: &Rc<Shader>, after: &Rc<Shader>, promises: &[Promise]) -> Self {
        let conventions = Conventions::of(after, promises);
        let [before, after] =
            [before, after].map(|shader| Program::new(shader, &[before, after], &conventions));
        Self { before, after, promises: promises.into(), conventions }
    }

    /// Runs both sides, and records one invocation of each.
    pub fn run(&self, inputs: Inputs, followed: u64) -> Runs {
        let (inputs, [before, after]) = self.run_sides(
            [&self.before, &self.after],
            inputs,
            Settings { followed: Some(followed), ..self.settings(limits::STEPS) },
        );
        Runs { inputs, before, after }
    }

    pub fn run_after(&self, inputs: Inputs) -> (Inputs, Outcome) {
        let (inputs, [after]) = self.run_sides([&self.after], inputs, self.settings(limits::STEPS));
        (inputs, after)
    }

    /// Runs the original as the checker would, where all that NIR leaves open is undefined.
    pub fn try_out(&self, inputs: Inputs, max_steps: u64) -> (Inputs, Outcome) {
        let strict = Settings { unpromised: Certainty::Undefined, ..self.settings(max_steps) };
        let (inputs, [before]) = self.run_sides([&self.before], inputs, strict);
        (inputs, before)
    }

    /// What the results of a run rest on that the input does not say.
    pub fn guesses(&self) -> Vec<String> {
        self.before
            .shader
            .guesses(&self.before.memory.layout)
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    /// What a run of the first side has printed, if it used the buffer.
    pub fn printed_before(&self, outcome: &Outcome) -> Option<PrintfBuffer> {
        PrintfBuffer::of(outcome, &Formats::of(&self.before, &self.before))
    }

    pub fn printed_after(&self, outcome: &Outcome) -> Option<PrintfBuffer> {
        PrintfBuffer::of(outcome, &Formats::of(&self.after, &self.before))
    }

    /// The first invocation that leaves another value in this byte on one side than on the other.
    pub(crate) fn parting_writer(
        &self,
        inputs: &Inputs,
        name: &Name,
        position: u64,
    ) -> Option<u64> {
        let settings = Settings { watched: Some((name, position)), ..self.settings(limits::STEPS) };
        let (_, outcomes) = self.run_sides([&self.before, &self.after], inputs.clone(), settings);
        let [old, new] = outcomes.map(|outcome| {
            let turns = outcome.changes.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
            turns.map(|&(invocation, cell)| (invocation, cell.value())).collect::<Vec<_>>()
        });
        let agreeing = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let parting = [old.get(agreeing), new.get(agreeing)].into_iter().flatten();
        // Equal bytes still differ if their meaning does, as under another printf format.
        parting.min().or(new.last()).map(|&(invocation, _)| invocation)
    }

    pub(crate) fn settings(&self, max_steps: u64) -> Settings<'static> {
        Settings {
            conventions: self.conventions,
            max_steps,
            unpromised: Certainty::Exact,
            followed: None,
            watched: None,
        }
    }

    pub(crate) fn defaults(&self) -> Defaults {
        Defaults { buffer_size: if self.before.asks_for_sizes { 256 } else { 1 << 24 } }
    }

    /// A missing buffer is roomy in a first run, and then cut down to what that run touched.
    fn run_sides<const N: usize>(
        &self,
        sides: [&Program; N],
        inputs: Inputs,
        settings: Settings,
    ) -> (Inputs, [Outcome; N]) {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        let mut outcomes = sides.map(|program| machine::run(program, &mut feed, settings));
        let is_finished = outcomes.iter().all(|outcome| outcome.end != End::OutOfSteps);
        if !self.before.asks_for_sizes && feed.trim() && is_finished {
            outcomes = sides.map(|program| machine::run(program, &mut feed, settings));
        }
        (feed.inputs, outcomes)
    }
}
