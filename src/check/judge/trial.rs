//! Runs both sides on one input, and finds where they part.

use super::compare::{Place, Spot};
use super::hearing::{Evidence, Hearing};
use super::ruling::{Care, Difference, Fault, Mark, Ruling, Trial};
use crate::check::align::Pair;
use crate::check::drivers::definitions;
use crate::interp::conventions::Conventions;
use crate::interp::inputs::Feed;
use crate::interp::machine::{self, RunSettings};
use crate::interp::program::Action;
use crate::interp::{End, Incident, Inputs, Outcome};
use crate::ir::{Access, AluOp, Crossing, DataFlow, InstrId, IntrinsicOp, Shader};
use crate::limits;
use crate::passes::Promise;
use rustc_hash::FxHashSet;

/// How many seeds a difference has to survive, if it rests on what is made up for an op.
const STAND_IN_SEEDS: u32 = 8;
/// No pass makes a run this many times as long.
const SLOWDOWN: u64 = 50;

impl Pair {
    /// Judges inputs whose gaps get the defaults. Also returns them with those filled in.
    pub(in crate::check) fn judge_inputs(
        &self,
        inputs: Inputs,
        max_steps: u64,
        care: Care,
    ) -> (Trial, Inputs) {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        (self.judge(&mut feed, max_steps, care), feed.inputs)
    }

    pub(in crate::check) fn judge(&self, feed: &mut Feed, max_steps: u64, care: Care) -> Trial {
        feed.ranges.clone_from(&self.terms.ranges);
        let trial = self.hear(feed, max_steps, care);
        if feed.has_left_ranges {
            let ruling = Ruling::Discarded("an input is outside its range".into());
            return Trial { ruling, ..trial };
        }
        // Both sides call some op without a meaning alike. That excuses no difference which shows whatever the op gives.
        let (seed, mut steps) = (feed.inputs.seed, trial.steps);
        let Some(suspicion) = trial.suspicion.clone() else { return trial };
        let others = (1..STAND_IN_SEEDS).map(|step| {
            feed.inputs.seed = seed.wrapping_add(step);
            let other = self.hear(feed, max_steps, Care::Quick);
            steps += other.steps;
            other
        });
        let mut counted =
            others.filter(|other| !matches!(other.ruling, Ruling::Discarded(_))).peekable();
        let persists = counted.peek().is_some()
            && counted.all(|other| other.suspicion.is_some() || other.ruling.is_fault());
        feed.inputs.seed = seed;
        match persists {
            true => Trial {
                ruling: Ruling::Differs(suspicion),
                marks: trial.marks.into_keys().map(|name| (name, Mark::Differs)).collect(),
                steps,
                ..trial
            },
            false => Trial { steps, ..trial },
        }
    }

    fn hear(&self, feed: &mut Feed, max_steps: u64, care: Care) -> Trial {
        let mut before = machine::run(&self.before, feed, self.strict(false, max_steps));
        if self.before.reaches_global && feed.join_global_pieces() {
            before = machine::run(&self.before, feed, self.strict(false, max_steps));
        }
        let races_in = |far| before.races.iter().any(|race| race.is_between_workgroups == far);
        let (races, mut steps) = ([races_in(false) || before.has_varying_index, races_in(true)], 0);
        // In lock step, a harmless change can alter who wins a race. So invocations take turns, if they
        // do not need each other.
        let lanes = self.conventions.lanes;
        if races[0] && !lanes.cross() && feed.inputs.launch.subgroup_size.unwrap_or(lanes.usual) > 1
        {
            (feed.inputs.launch.subgroup_size, steps) = (Some(1), before.steps);
            before = machine::run(&self.before, feed, self.strict(false, max_steps));
        }
        // Filling the memory takes about as long as the longest run does.
        let own_steps = if before.is_out_of_memory { limits::STEPS } else { before.steps };
        let trial = Trial {
            ruling: Ruling::Agrees,
            marks: Default::default(),
            told: None,
            own_steps,
            steps: steps + own_steps,
            is_endless: before.is_endless(),
            needs_other_reading: false,
            suspicion: None,
            races,
        };
        let mut hearing = Hearing { pair: self, feed, care, max_steps, trial };
        let ruling = hearing.rule(&before);
        Trial { ruling, ..hearing.trial }
    }

    /// Why nothing is promised of a run. The original alone decides that.
    fn reason_to_discard(&self, before: &Outcome) -> Option<String> {
        if let Some(incident) = before.undefined_behaviour() {
            return Some(format!("the original's {}", incident.message));
        }
        let has_overflow = || {
            before.has_amul_overflow || !overly_wide_amuls(&self.before.shader, before).is_empty()
        };
        Some(
            match () {
                // A guard would branch on that address, which is undefined behaviour.
                _ if self.has_guards() && before.has_blind_load => {
                    "the original loads from an undefined address"
                }
                _ if self.rules_out_straying() && before.out_of_bounds().next().is_some() => {
                    "an access of the original is out of bounds"
                }
                _ if self.may_narrow_amuls() && has_overflow() => "an `amul` overflows",
                _ => return None,
            }
            .into(),
        )
    }

    /// A driver that knows that robustness is off marks accesses as in bounds, since no valid program strays.
    pub(in crate::check) fn rules_out_straying(&self) -> bool {
        self.promises(Promise::SameWithoutOverflow) || self.counts_on_bounds
    }

    fn may_narrow_amuls(&self) -> bool {
        self.are_dumps || self.promises(Promise::SameWithoutOverflow)
    }

    /// The other things that the original may rightly do, where it has a dot product, an `ffma_weak`, a
    /// derivative of either kind, or a printf which is about to be lowered.
    fn other_readings(&self) -> Vec<Conventions> {
        let (own, mut readings) = (self.conventions, Vec::new());
        let has = |family| {
            self.before.has(|it| matches!(it, Action::Alu(alu) if alu.op.info().family == family))
        };
        if has(AluOp::Fdot2) {
            readings.push(Conventions { splits_dot_products: true, ..own });
        }
        if has(AluOp::FfmaWeak) {
            readings.push(Conventions { splits_weak_fmas: true, ..own });
        }
        if self.after.has(|it| {
            matches!(it, Action::Cross(Crossing::Derivative { is_coarse: Some(true), .. }))
        }) {
            readings.push(Conventions { has_coarse_derivatives: true, ..own });
        }
        if own.printf_size.is_some() {
            readings.extend([0, 1].map(|printf_margin| Conventions { printf_margin, ..own }));
            readings.extend(
                self.are_dumps.then_some(Conventions { prints_doubles_as_floats: true, ..own }),
            );
        }
        readings
    }
}

impl Hearing<'_, '_> {
    fn rule(&mut self, before: &Outcome) -> Ruling {
        let pair = self.pair;
        match &before.end {
            End::Stuck { reason, .. } if before.is_out_of_memory => {
                return Ruling::Discarded(reason.to_string());
            }
            End::Stuck { reason, .. } => return Ruling::Unknown(reason.to_string()),
            End::OutOfSteps => {
                return Ruling::Discarded("the original's step budget ran out".into());
            }
            End::Finished => {}
        }
        let (reason, strays) =
            (pair.reason_to_discard(before), before.out_of_bounds().next().is_some());
        if pair.has_guards() && (strays || reason.is_some()) {
            // All that is promised of this run is that the result stays in bounds.
            let settings = pair.settings(self.max_steps);
            let after = self.run(true, settings);
            return match (pair.escape(&after), &after.end, reason) {
                (Some(incident), ..) => self.explain_incident([before, &after], settings, incident),
                (_, End::Stuck { reason, .. }, _) if !after.is_out_of_memory => {
                    Ruling::Unknown(reason.to_string())
                }
                (.., Some(reason)) if !strays => Ruling::Discarded(reason),
                _ => Ruling::Agrees,
            };
        }
        match reason {
            Some(reason) => Ruling::Discarded(reason),
            None => self.rule_on_result(before),
        }
    }

    fn rule_on_result(&mut self, before: &Outcome) -> Ruling {
        let (pair, patience) =
            (self.pair, if self.care == Care::Thorough { 2_000_000 } else { 10_000 });
        let allowance =
            (SLOWDOWN * before.steps + patience).min(limits::STEPS.max(2 * before.steps));
        let settings = pair.strict(true, allowance);
        let after = self.run(true, settings);
        let runs = [before, &after];
        if let Some(incident) = pair.escape(&after).or(after.undefined_behaviour()) {
            return self.explain_incident(runs, settings, incident);
        }
        if after.is_endless() && after.steps > SLOWDOWN * before.steps {
            let message = format!(
                "the result hangs: the original ends after {} instructions, and the result is still running after {}",
                before.steps, after.steps
            );
            let difference = Difference { kind: Fault::Hang, message, span: None };
            return self.explain(
                Evidence { runs, settings, spots: vec![Spot::at(Place::Course)] },
                |_| difference.clone(),
            );
        }
        match &after.end {
            End::Stuck { reason, .. } => return Ruling::Unknown(reason.to_string()),
            End::OutOfSteps => {
                return Ruling::Unknown(
                    "the original ends, but the result's step budget ran out".into(),
                );
            }
            End::Finished => {}
        }
        let spots = pair.differences(&self.feed.inputs, before, &after);
        if !spots.is_empty() && !self.agrees_in_other_reading(&after) {
            let inputs = self.feed.inputs.clone();
            return self.explain(Evidence { runs, settings, spots }, |spot| {
                pair.describe(spot, &inputs, runs)
            });
        }
        if let Some(ruling) =
            self.rule_on_new_race(runs, settings).or_else(|| self.rule_on_amuls(runs, settings))
        {
            return ruling;
        }
        match unlike_calls(pair, runs) {
            Some(reason) => Ruling::Unknown(reason),
            None if before.has_only_undefined_results(&self.feed.inputs) => {
                Ruling::Discarded(match before.incidents.first() {
                    Some(incident) => {
                        format!("the original's result is undefined, and its {}", incident.message)
                    }
                    None => "the original's result is undefined".into(),
                })
            }
            None => Ruling::Agrees,
        }
    }

    fn explain_incident(
        &mut self,
        runs: [&Outcome; 2],
        settings: RunSettings,
        incident: &Incident,
    ) -> Ruling {
        let kind = incident
            .out_of_bounds
            .as_ref()
            .map_or(Fault::UndefinedBehaviour, |it| Fault::OutOfBounds(it.name.space));
        let (message, span) = (
            format!("the result's {}", incident.message),
            Some(self.pair.after.shader[incident.instr].span),
        );
        let evidence =
            Evidence { runs, settings, spots: vec![Spot::at(Place::Incident(incident.instr))] };
        self.explain(evidence, |_| Difference { kind, message: message.clone(), span })
    }

    fn agrees_in_other_reading(&mut self, after: &Outcome) -> bool {
        let pair = self.pair;
        self.trial.needs_other_reading = pair.other_readings().into_iter().any(|conventions| {
            let before =
                self.run(false, RunSettings { conventions, ..pair.strict(false, self.max_steps) });
            before.is_sound() && pair.differences(&self.feed.inputs, &before, after).is_empty()
        });
        self.trial.needs_other_reading
    }

    /// A race that only the result has. A load that races does no harm unless its value is used.
    fn rule_on_new_race(
        &mut self,
        runs @ [before, after]: [&Outcome; 2],
        settings: RunSettings,
    ) -> Option<Ruling> {
        let race = after.races_beyond(before).max_by_key(|race| race.has_two_writes)?;
        let (message, span) = (
            format!("only the result has {}", race.message),
            Some(self.pair.after.shader[race.instr].span),
        );
        let difference = Difference { kind: Fault::Race, message, span };
        if race.has_two_writes {
            let evidence = Evidence { runs, settings, spots: vec![Spot::at(Place::Course)] };
            return Some(self.explain(evidence, |_| difference.clone()));
        }
        self.rule_if_it_matters(
            runs,
            RunSettings { racy_reads: Some(&after.racy_reads), ..settings },
            difference,
        )
    }

    /// An `amul` of the result that needs more than 24 bits. That too does no harm unless its value is used.
    fn rule_on_amuls(
        &mut self,
        runs @ [_, after]: [&Outcome; 2],
        settings: RunSettings,
    ) -> Option<Ruling> {
        let amuls = overly_wide_amuls(&self.pair.after.shader, after);
        let first = *amuls.iter().min().filter(|_| self.pair.may_narrow_amuls())?;
        let message =
            "the result's `amul` is good for 24 bits only, and its factors need more".into();
        let difference = Difference {
            kind: Fault::UndefinedBehaviour,
            message,
            span: Some(self.pair.after.shader[first].span),
        };
        self.rule_if_it_matters(
            runs,
            RunSettings { narrow_amuls: Some(&amuls), ..settings },
            difference,
        )
    }

    /// Runs the result again, with settings under which some of its values are undefined.
    fn rule_if_it_matters(
        &mut self,
        [before, _]: [&Outcome; 2],
        settings: RunSettings,
        difference: Difference,
    ) -> Option<Ruling> {
        let spoiled = self.run(true, settings);
        let spots = match spoiled.undefined_behaviour() {
            Some(incident) => vec![Spot::at(Place::Incident(incident.instr))],
            None => self.pair.differences(&self.feed.inputs, before, &spoiled),
        };
        let evidence = Evidence { runs: [before, &spoiled], settings, spots };
        (spoiled.end == End::Finished && !evidence.spots.is_empty())
            .then(|| self.explain(evidence, |_| difference.clone()))
    }
}

/// An `amul` is good for 24 bits, unless it leads to an offset that needs more.
fn overly_wide_amuls(shader: &Shader, run: &Outcome) -> FxHashSet<InstrId> {
    if run.wide_amuls.is_empty() {
        return FxHashSet::default();
    }
    let offsets = run
        .far_accesses
        .iter()
        .filter_map(|&id| Some(&shader[id].srcs[Access::of(&shader[id])?.offset]));
    let (mut flow, mut needed) = (DataFlow::of(shader), FxHashSet::default());
    for offset in offsets.flatten() {
        flow.trace(offset.value, |id| needed.insert(id));
    }
    &run.wide_amuls - &needed
}

/// An unknown op may do more than give its value. That is no matter if both sides call it alike.
fn unlike_calls(pair: &Pair, [before, after]: [&Outcome; 2]) -> Option<String> {
    let names = before.call_sums.keys().chain(after.call_sums.keys());
    let mut unknown =
        names.filter(|name| IntrinsicOp::named(name) != Some(IntrinsicOp::ShaderClock));
    let name = unknown.find(|name| before.call_sums.get(*name) != after.call_sums.get(*name))?;
    let advice = definitions::advice([&pair.after.shader, &pair.before.shader], name);
    Some(format!(
        "the two sides do not call `{name:.60}` alike, and nirlab does not know whether that matters{advice}"
    ))
}
