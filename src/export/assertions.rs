//! Turns a counterexample into assertions. Mesa cannot run a shader, so after the passes the test puts the
//! counterexample's values in place of the loads, folds constants, and looks at what is stored.

use super::{Helper, Writer};
use crate::check::{Counterexample, Fault, Runs, Subject};
use crate::interp::{Event, Name, Outcome, Space};
use crate::ir::*;
use crate::semantics::Vector;
use rustc_hash::{FxHashMap, FxHashSet};

/// The invocations among which one is sought that shows the difference.
const MAX_INVOCATIONS: u64 = 64;

#[derive(Default)]
pub struct Assertions {
    /// What each load gives, and each value that a fragment does not define.
    given: FxHashMap<InstrId, Vec<u64>>,
    /// What the original has in the components that go wrong, by their store or by a fragment's result.
    expected: FxHashMap<InstrId, Vec<(usize, u64)>>,
}

/// Why Mesa's constant folder cannot show a difference.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("the fault is no wrong value")]
    NoValue,
    #[error("the shader has a loop or a call")]
    Repetition,
    #[error("the shader has ops that nirlab replaces to run them")]
    Expansions,
    #[error("the result does not load and store as the original does")]
    OtherAccesses,
    #[error("no single invocation stores a wrong value")]
    NoInvocation,
}

impl Assertions {
    pub fn of(subject: &Subject, found: &Counterexample) -> Result<Self, Obstacle> {
        let (shader, pair) = (&*subject.before, subject.pair());
        let repeats =
            |id: InstrId| shader[id].is_loop() || matches!(shader[id].kind, Kind::Call(_));
        if !matches!(found.fault, Fault::WrongValue(_)) {
            return Err(Obstacle::NoValue);
        } else if shader.bodies().flat_map(Body::nodes).any(repeats) {
            return Err(Obstacle::Repetition);
        } else if pair.shader(false).instrs.len() != shader.instrs.len() {
            return Err(Obstacle::Expansions);
        }
        let result = &**pair.shader(true);
        // The values that a fragment does not define are known for its first invocation.
        let has_free_values = shader.instrs.values().any(Instr::is_free);
        for invocation in 0..if has_free_values { 1 } else { MAX_INVOCATIONS } {
            let Runs { inputs, before, after } = pair.run(found.inputs.clone(), invocation);
            let (old, new) = (results(shader, &before), results(result, &after));
            // Passes keep the ids of what they leave alone, and the test finds those instructions again.
            let kept: FxHashSet<_> = loads(shader, &before).map(|load| load.instr).collect();
            let is_kept = |id: InstrId| shader[id].name() == result[id].name();
            let has_same_accesses = subject.pipeline.is_none()
                || loads(result, &after).all(|it| kept.contains(&it.instr) && is_kept(it.instr))
                    && old.iter().all(|&(id, _)| shader[id].has_value() || is_kept(id));
            if old.len() != new.len() || !has_same_accesses {
                return Err(Obstacle::OtherAccesses);
            }
            let wrong = |(&(id, old), &(_, new))| (id, wrong_components(shader, id, [old, new]));
            let wrong = old.iter().zip(&new).map(wrong).filter(|(_, list)| !list.is_empty());
            let expected: FxHashMap<_, _> = wrong.collect();
            if !expected.is_empty() {
                let bits = |value: &Vector| value.components.iter().map(|it| it.bits).collect();
                let loaded = loads(shader, &before).map(|load| (load.instr, bits(&load.value)));
                let free =
                    shader.instrs.iter().filter(|(_, it)| it.is_free()).filter_map(|(id, it)| {
                        let data = inputs.data.get(&Name::number(Space::Value, it.number))?;
                        let (count, bytes) = (it.shape().components.into(), it.shape().bytes());
                        let size = bytes / u64::max(count, 1);
                        Some((id, (0..count).map(|at| data.get(at * size, size)).collect()))
                    });
                return Ok(Self { given: loaded.chain(free).collect(), expected });
            } else if invocation + 1 >= before.invocations {
                break;
            }
        }
        Err(Obstacle::NoInvocation)
    }

    pub fn is_empty(&self) -> bool {
        self.expected.is_empty()
    }
}

/// Whether it reaches memory of the function's own, which Mesa turns into values.
fn is_local(shader: &Shader, instr: &Instr) -> bool {
    let pointer = instr.srcs.first().and_then(|src| shader[src.value].deref());
    pointer.is_some_and(|deref| deref.storage() == Storage::FunctionTemp)
}

/// The steps whose values come from outside the code.
fn loads<'a>(shader: &Shader, run: &'a Outcome) -> impl Iterator<Item = &'a Event> {
    run.trace.iter().filter(|step| {
        let instr = &shader[step.instr];
        let is_computed = !matches!(instr.kind, Kind::Intrinsic(..) | Kind::Tex(_));
        // A descriptor is a pointer, and no number.
        instr.has_value() && !is_computed && step.target.is_none() && !is_local(shader, instr)
    })
}

/// What an invocation stores, and then what a fragment ends in.
fn results<'a>(shader: &Shader, run: &'a Outcome) -> Vec<(InstrId, &'a Vector)> {
    let stores = run.trace.iter().filter(|step| {
        let instr = &shader[step.instr];
        matches!(instr.class(), Some((Operation::Store, _))) && !is_local(shader, instr)
    });
    let outputs = shader.bodies().flat_map(|body| &body.outputs);
    let outputs: FxHashMap<_, _> = outputs.map(|&id| (shader[id].number, id)).collect();
    let ends = run.values.iter().filter_map(|(number, value)| Some((*outputs.get(number)?, value)));
    stores.map(|step| (step.instr, &step.value)).chain(ends).collect()
}

fn wrong_components(shader: &Shader, id: InstrId, [old, new]: [&Vector; 2]) -> Vec<(usize, u64)> {
    let mask = if shader[id].has_value() { u32::MAX } else { shader[id].write_mask() };
    let value = stored(&shader[id]).map_or(Src::from(id), |at| shader[id].srcs[at]);
    // A NaN may have any bits.
    let is_nan = |at: usize, bits: u64| {
        let op = shader[shader.origin(value.channel(at as u8)).value].alu_op();
        op.is_some_and(|op| op.info().result.base == BaseType::Float)
            && float_value(bits, old.bits).is_nan()
    };
    let known = (0..old.components.len()).filter_map(|at| Some((at, old.component(at).known()?)));
    let is_wrong = |&(at, bits): &(usize, u64)| {
        mask >> at & 1 == 1 && new.component(at).known() != Some(bits) && !is_nan(at, bits)
    };
    known.filter(is_wrong).collect()
}

/// The position of the value that a store writes.
fn stored(instr: &Instr) -> Option<usize> {
    let position = match instr.class()? {
        (Operation::Store, Addressing::Deref) => 1,
        (Operation::Store, Addressing::Image(_)) => 3,
        (Operation::Store, _) => 0,
        _ => return None,
    };
    (position < instr.srcs.len()).then_some(position)
}

impl Writer<'_> {
    /// Follows the line that has built an instruction, or the `nir_use` of a fragment's result.
    pub(super) fn pin(&mut self, id: InstrId) {
        let instr = &self.shader[id];
        if let Some(values) = self.assertions.given.get(&id) {
            let values: Vec<_> = values.iter().map(|value| format!("{value:#x}")).collect();
            // A stand-in for a boolean is a load and a comparison.
            let value = match self.value(id) {
                value if instr.is_free() && instr.shape().bits == 1 => {
                    format!("nir_def_as_alu({value})->src[0].src.ssa")
                }
                value => value,
            };
            self.code.add(format!("give({value}, {{{}}});", values.join(", ")));
        }
        let position = stored(instr).unwrap_or(0);
        for (at, bits) in self.assertions.expected.get(&id).into_iter().flatten() {
            self.code.add(format!("expect_in_last({position}, {at}, {bits:#x});"));
        }
    }

    /// The values that have a name only for `give`.
    pub(super) fn name_given_values(&mut self) {
        self.used.extend(self.assertions.given.keys());
    }

    pub(super) fn assert(&mut self) {
        if self.assertions.is_empty() {
            let advice =
                "Assert here what the result must be, for example with check_nir_string().";
            self.code.add(format!("/* {advice} */"));
        } else {
            let check = self.helper(Helper::FoldAndCompare);
            self.code.add(format!("{check}();"));
        }
    }
}
