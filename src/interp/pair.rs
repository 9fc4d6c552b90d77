//! Two states of a shader, ready to run on the same inputs.

use super::conventions::{Conventions, Lanes};
use super::inputs::{Defaults, Feed};
use super::machine::{self, Settings};
use super::moves::Moves;
use super::printf::Formats;
use super::program::{Piece, Program};
use super::{Area, Data, End, Inputs, Name, Outcome, Pixel, PrintfBuffer, Space};
use crate::ir::{InstrId, Shader};
use crate::limits;
use crate::passes::Promise;
use crate::semantics::{Certainty, Vector};
use std::ops::Range;
use std::rc::Rc;

pub struct Pair {
    pub(crate) before: Program,
    pub(crate) after: Program,
    /// Those of the passes between the two. None are known for two dumps.
    pub(crate) promises: Vec<Promise>,
    pub(crate) conventions: Conventions,
    pub(crate) moves: Moves,
}

/// One side's picture, or its values of one instruction.
pub struct Drawing {
    pub is_after: bool,
    pub area: Area,
    pub probed: Option<InstrId>,
}

/// Both sides' runs, and the inputs with all that was filled in.
pub struct Runs {
    pub inputs: Inputs,
    pub before: Outcome,
    pub after: Outcome,
}

impl Pair {
    pub fn new(before: &Rc<Shader>, after: &Rc<Shader>, promises: &[Promise]) -> Self {
        let [mut before, mut after] = [before.clone(), after.clone()];
        // nirlab's own passes move no data.
        let are_dumps = promises.is_empty() && !Rc::ptr_eq(&before, &after);
        let moves =
            if are_dumps { Moves::between(&mut before, &mut after) } else { Moves::default() };
        let mut conventions = Conventions::of(&after, promises);
        conventions.workgroup_size =
            before.header.workgroup_size().or(after.header.workgroup_size());
        let [before, mut after] =
            [&before, &after].map(|shader| Program::new(shader, &[&before, &after], &conventions));
        after.renumbering = moves.renumbering.clone();
        conventions.lanes = Lanes::of([&before, &after]);
        Self { before, after, promises: promises.into(), conventions, moves }
    }

    pub(crate) fn side(&self, is_after: bool) -> &Program {
        if is_after { &self.after } else { &self.before }
    }

    /// What an instruction holds in each lane of an invocation's subgroup, at so many of its steps.
    pub fn lanes_at(
        &self,
        is_after: bool,
        inputs: Inputs,
        invocation: u64,
        step: usize,
        instr: InstrId,
    ) -> Vec<Option<Vector>> {
        let watching = Settings {
            followed: Some(invocation),
            last_step: Some(step),
            probed: Some(instr),
            ..self.settings(limits::STEPS)
        };
        machine::run(self.side(is_after), &mut Feed::new(inputs, &mut self.defaults()), watching)
            .probed
    }

    /// Also returns the inputs with all that was filled in.
    pub fn draw(
        &self,
        drawing: &Drawing,
        inputs: Inputs,
        paint: impl FnMut([u32; 2], Pixel),
    ) -> (Inputs, Outcome) {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        let settings = Settings { probed: drawing.probed, ..self.settings(limits::STEPS) };
        let outcome =
            machine::draw(self.side(drawing.is_after), &mut feed, settings, &drawing.area, paint);
        feed.trim();
        (feed.inputs, outcome)
    }

    /// The same inputs by the names that the second side has for them, to be given to its successor.
    pub fn carry(&self, inputs: &Inputs) -> Inputs {
        let renumbering = &self.moves.renumbering;
        let data =
            inputs.data.iter().map(|(name, data)| (renumbering.renumbered(name), data.clone()));
        let mut carried = Inputs { data: data.collect(), ..inputs.clone() };
        let memory = &self.after.memory;
        let mut copy = |name: Name, room: u64, start: u64, source: &Name, bytes: Range<u64>| {
            let Some(source) = inputs
                .data
                .get(source)
                .filter(|_| !inputs.data.contains_key(&name) || name.is_buffer())
            else {
                return;
            };
            let data = carried
                .data
                .entry(name)
                .or_insert_with(|| Data { element: source.element, ..Data::default() });
            for (position, byte) in (start..).zip(bytes.start..bytes.end.min(source.size)) {
                data.set(position, 1, source.byte(byte).into());
            }
            data.size = data.size.max(room);
        };
        let block_size =
            memory.forwarding.default_block.iter().map(|piece| piece.bytes.end).max().unwrap_or(0);
        for Piece { bytes, port, offset } in
            memory.forwarding.default_block.iter().filter(|_| renumbering.adds_default_block)
        {
            copy(
                Name::only(Space::Ubo),
                block_size,
                bytes.start,
                &memory.interface.ports[*port].name,
                *offset..offset + (bytes.end - bytes.start),
            );
        }
        // Later states may have only the location of an input.
        for port in memory
            .interface
            .ports
            .iter()
            .filter(|port| port.name.space == Space::Input && !port.is_own)
        {
            for ((_, slot, component), bytes) in port.scalars(&memory.layout) {
                copy(slot.name(Space::Input), 16, 4 * component, &port.name, bytes);
            }
        }
        carried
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
            .chain(self.moves.assumptions.iter().cloned())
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
            last_step: None,
            probed: None,
            watched: None,
            jitter: None,
            racy_reads: None,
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
