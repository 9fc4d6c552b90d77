//! The two sides of a comparison, ready to run on the same inputs.

use super::conventions;
use super::moves::Moves;
use super::surroundings;
use crate::check::drivers::{Settlement, definitions};
use crate::check::terms::Terms;
use crate::interp::conventions::Conventions;
use crate::interp::inputs::{Defaults, Feed};
use crate::interp::machine::{self, RunSettings};
use crate::interp::printf::{self, Formats};
use crate::interp::program::Program;
use crate::interp::{Area, CannotRun, Inputs, Name, Outcome, Pixel, PrintfBuffer};
use crate::ir::{Body, InstrId, Shader};
use crate::limits::{self, Exceeded};
use crate::passes::Promise;
use crate::rules::ExpansionError;
use crate::semantics::{Strictness, Vector};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Pair {
    pub(crate) before: Rc<Program>,
    pub(crate) after: Rc<Program>,
    /// With the promises that the label adds.
    pub(in crate::check) terms: Terms,
    /// Whether any compiler may have made the second, and not a pass with a promise.
    pub(in crate::check) are_dumps: bool,
    /// Whether the second counts on loads that stay in bounds. It may say so with the flag `in-bounds`, or
    /// branch on what they give where the first only computes with it.
    pub(in crate::check) counts_on_bounds: bool,
    /// It is worked out once some results differ.
    pub(in crate::check) touches_inexact_code: OnceCell<bool>,
    pub(crate) conventions: Conventions,
    pub(in crate::check) moves: Moves,
    pub(in crate::check) settlement: Settlement,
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
        Self::under(before, after, Terms::of_promises(promises))
    }

    pub fn under(before: &Rc<Shader>, after: &Rc<Shader>, mut terms: Terms) -> Self {
        let [mut before, mut after] = [before.clone(), after.clone()];
        let promises = &terms.promises;
        // nirlab's own passes move no data, and promise nothing about a driver's ops.
        let are_dumps = promises.is_empty() && !Rc::ptr_eq(&before, &after);
        let own = expand([&mut before, &mut after], |side| {
            definitions::expand_own(side, &terms.definitions)
        });
        let driver = terms.driver().filter(|_| are_dumps);
        let settlement = driver.map(|it| it.settle(terms.pass(), [&mut before, &mut after]));
        let mut settlement = settlement.unwrap_or_default();
        // They may have come in someone's link.
        if matches!(own, Ok(true)) {
            settlement
                .assumptions
                .push("some ops are taken to mean what the given definitions say".into());
        }
        let expanded = own.and_then(|has_own| match promises.is_empty() {
            true => Ok(has_own | expand([&mut before, &mut after], definitions::expand_built_in)?),
            false => Ok(has_own),
        });
        // Each side has given the ids of its new code away by itself.
        terms.shares_ids &= matches!(expanded, Ok(false));
        let moves =
            if are_dumps { Moves::between(&mut before, &mut after) } else { Moves::default() };
        let program = |shader| surroundings::program(shader, [&before, &after], promises);
        let mut second = program(&after);
        let renumbering = moves.renumbering.clone();
        if terms.label.contains(Terms::CUT_OFF) {
            second.entry = Err(CannotRun::CutOff);
        } else if let Err(error) = expanded {
            second.entry = Err(CannotRun::Definitions(error.to_string().into()));
        } else if renumbering.is_over_limit() {
            second.entry = Err(Exceeded::MovedParts.into());
        } else if !renumbering.is_empty() {
            second.renaming = Some(Box::new(move |name| renumbering.original(name)));
        }
        let second = Rc::new(second);
        let first =
            if Rc::ptr_eq(&before, &after) { second.clone() } else { Rc::new(program(&before)) };
        let conventions = conventions::of([&first, &second], promises);
        terms.promises.extend(terms.added_promises([&before, &after], conventions.is_vulkan));
        let [was_marked, is_marked] =
            [&first, &second].map(|side| side.ops().any(|op| op.promises.is_in_bounds));
        let [old_ifs, new_ifs] = [&before, &after]
            .map(|side| side.bodies().flat_map(Body::nodes).filter(|&id| side[id].is_if()).count());
        let counts_on_bounds = is_marked && !was_marked || driver.is_some() && new_ifs > old_ifs;
        Self {
            before: first,
            after: second,
            terms,
            are_dumps,
            counts_on_bounds,
            touches_inexact_code: OnceCell::new(),
            conventions,
            moves,
            settlement,
        }
    }

    pub(in crate::check) fn promises(&self, promise: Promise) -> bool {
        self.terms.promises.contains(&promise)
    }

    /// Whether the two sides are the very same shader.
    pub fn has_one_side(&self) -> bool {
        Rc::ptr_eq(&self.before, &self.after)
    }

    /// A side as it runs. The ids in an outcome are those of this shader.
    pub fn shader(&self, is_after: bool) -> &Rc<Shader> {
        &self.side(is_after).shader
    }

    pub(crate) fn side(&self, is_after: bool) -> &Program {
        if is_after { &self.after } else { &self.before }
    }

    /// What an instruction holds in each lane of an invocation's subgroup, once that has taken `step` steps.
    pub fn lanes_at(
        &self,
        is_after: bool,
        inputs: Inputs,
        invocation: u64,
        step: usize,
        instr: InstrId,
    ) -> Vec<Option<Vector>> {
        let watching = RunSettings {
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
        if drawing.is_after && !self.has_one_side() {
            // One tile that is spread over the original's picture settles the defaults.
            let size = drawing.area.size;
            let sketch =
                Area { size, stride: size.div_ceil(Area::TILE), rows: 0..Area::TILE.min(size) };
            machine::draw(&self.before, &mut feed, self.settings(0), &sketch, |_, _| {});
        }
        let settings = RunSettings { probed: drawing.probed, ..self.settings(0) };
        let outcome =
            machine::draw(self.side(drawing.is_after), &mut feed, settings, &drawing.area, paint);
        feed.trim();
        (feed.inputs, outcome)
    }

    /// Runs both sides, and records one invocation of each.
    pub fn run(&self, inputs: Inputs, followed: u64) -> Runs {
        let (inputs, [before, after]) = self.run_sides(
            [&self.before, &self.after],
            inputs,
            RunSettings { followed: Some(followed), ..self.settings(limits::STEPS) },
        );
        Runs { inputs, before, after }
    }

    pub fn run_after(&self, inputs: Inputs) -> (Inputs, Outcome) {
        let (inputs, [after]) = self.run_sides([&self.after], inputs, self.settings(limits::STEPS));
        (inputs, after)
    }

    /// Runs the result, and records its first invocation.
    pub fn follow_after(&self, inputs: Inputs, max_steps: u64) -> Outcome {
        let settings = RunSettings { followed: Some(0), ..self.settings(max_steps) };
        let (_, [after]) = self.run_sides([&self.after], inputs, settings);
        after
    }

    /// Runs the original as the checker would, where all that NIR leaves open is undefined.
    pub fn try_out(&self, inputs: Inputs, max_steps: u64) -> (Inputs, Outcome) {
        let (inputs, [before]) =
            self.run_sides([&self.before], inputs, self.strict(false, max_steps));
        (inputs, before)
    }

    /// What the results of a run rest on that the input does not say.
    pub fn guesses(&self) -> Vec<String> {
        let guesses = self.before.shader.guesses(&self.before.memory.layout);
        guesses.iter().map(ToString::to_string).chain(self.assumptions()).collect()
    }

    /// What has been learnt from one of two dumps, and is taken to be right.
    pub(in crate::check) fn assumptions(&self) -> Vec<String> {
        [&self.moves.layouts.assumptions[..], &self.settlement.assumptions].concat()
    }

    /// What a run of the first side has printed, if it used the buffer.
    pub fn printed_before(&self, outcome: &Outcome) -> Option<PrintfBuffer> {
        PrintfBuffer::of(outcome, &Formats::of(&self.before, printf::calls(&self.before)))
    }

    pub fn printed_after(&self, outcome: &Outcome) -> Option<PrintfBuffer> {
        // A lowered call no longer shows its types, but the first side's call with the same format does.
        let [old, new] = self.format_strings();
        let inherited = printf::calls(&self.before).filter(|(id, _)| old.get(id) == new.get(id));
        let calls = printf::calls(&self.after).chain(inherited);
        PrintfBuffer::of(outcome, &Formats::of(&self.after, calls))
    }

    /// Each side's format strings, by their ids.
    pub(in crate::check) fn format_strings(&self) -> [FxHashMap<u64, &str>; 2] {
        [&self.before, &self.after].map(|side| {
            let formats = side.shader.printf_formats.iter().rev();
            formats.map(|format| (format.id.into(), &*format.literal)).collect()
        })
    }

    /// The first invocation that leaves another value in this byte on one side than on the other.
    pub(crate) fn parting_writer(
        &self,
        inputs: &Inputs,
        name: &Name,
        position: u64,
    ) -> Option<u64> {
        let settings =
            RunSettings { watched: Some((name, position)), ..self.settings(limits::STEPS) };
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

    pub(crate) fn settings(&self, max_steps: u64) -> RunSettings<'static> {
        RunSettings::new(self.conventions, max_steps)
    }

    /// Both sides run under one meaning, in which all that NIR leaves open is undefined. The original
    /// allows every choice that a GPU has, and the result makes one.
    pub(in crate::check) fn strict(&self, is_after: bool, max_steps: u64) -> RunSettings<'static> {
        RunSettings {
            strictness: if is_after { Strictness::OneChoice } else { Strictness::AnyChoice },
            keeps_to_known_addresses: is_after && self.before.reaches_global,
            ..self.settings(max_steps)
        }
    }

    pub(crate) fn defaults(&self) -> Defaults {
        Defaults { buffer_size: if self.before.asks_for_sizes { 256 } else { 1 << 24 } }
    }

    /// The original alone decides the defaults, so they are the same whichever passes are on. A missing
    /// buffer is roomy in its first run, and then cut down to what that run touched.
    fn run_sides<const N: usize>(
        &self,
        sides: [&Rc<Program>; N],
        inputs: Inputs,
        settings: RunSettings,
    ) -> (Inputs, [Outcome; N]) {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        let first = machine::run(&self.before, &mut feed, settings);
        let is_trimmed = !self.before.asks_for_sizes && feed.trim() && !first.is_endless();
        let mut first = Some(first).filter(|_| !is_trimmed);
        let outcomes = sides.map(|program| {
            let known = first.take_if(|_| Rc::ptr_eq(program, &self.before));
            known.unwrap_or_else(|| machine::run(program, &mut feed, settings))
        });
        (feed.inputs, outcomes)
    }
}

/// Replaces the ops that have a definition. Tells whether there were any.
fn expand(
    [before, after]: [&mut Rc<Shader>; 2],
    expand_side: impl Fn(&mut Rc<Shader>) -> Result<bool, ExpansionError>,
) -> Result<bool, ExpansionError> {
    let is_alone = Rc::ptr_eq(before, after);
    let has_changed = expand_side(before);
    if is_alone {
        *after = before.clone();
        return has_changed;
    }
    Ok(has_changed? | expand_side(after)?)
}
