//! Asks the solver what the runs could not tell. One invocation of each side becomes a circuit over all its
//! inputs. What the solver finds counts only once the interpreter has seen it too.
//!
//! Calls, atomics, barriers, shared memory, images, textures, subgroup ops, printf, discards and lowered I/O
//! have no circuits. The solver gets a fifth of its budget where it is very unlikely to finish: if only one
//! side has a wide product or quotient, or if the two have different sums of floats.

mod execute;
mod memory;
mod ways;

use super::align::Pair;
use super::judge::{Care, Ruling};
use crate::interp::Inputs;
use crate::ir::AluOp;
use crate::limits;
use crate::prove::{Circuit, Solution, Word, decide, is_hopeless};
use crate::semantics::Integer;
use execute::Execution;
use memory::World;

pub enum Proof {
    Holds,
    /// With what the interpreter makes of the solver's inputs.
    Fails(Ruling, Inputs),
    /// The shaders have what the circuits do not model, or the budget ran out.
    Open,
}

/// What a proof takes for granted. It completes "proved …".
pub const ASSUMPTIONS: &str = "for every input on which the original is defined, for an invocation that runs alone, \
                               with buffers that do not overlap and hold less than 4 GiB, and workgroup ids below 65,536";

const UNCONFIRMED: &str =
    "the solver has found inputs on which the two may differ, and a run does not confirm that";

/// The solver's propagations for a question that it is not likely to answer. The few that it does answer
/// have taken less than half of this.
const WORK_IF_HOPELESS: u64 = 4_000_000;

impl Pair {
    /// `work` is counted in the solver's propagations.
    pub(super) fn prove(&self, work: u64, max_steps: u64) -> Proof {
        self.try_to_prove(work, max_steps).unwrap_or(Proof::Open)
    }

    fn try_to_prove(&self, work: u64, max_steps: u64) -> Option<Proof> {
        let is_modelled = |is_after| {
            !self.side(is_after).is_fragment
                && self.side(is_after).ops().count() <= limits::PROOF_INSTRUCTIONS
        };
        if !(is_modelled(false) && is_modelled(true) && self.assumptions().is_empty())
            || self.gains_amuls()
        {
            return None;
        }
        let circuit = Circuit::new(limits::PROOF_GATES);
        let mut world = World::new(&circuit, self.conventions.workgroup_size);
        world.ranges.clone_from(&self.terms.ranges);
        let before = Execution::run(self, false, &[], &mut world)?;
        let hard_before = circuit.take_hard_parts();
        let after = Execution::run(self, true, &[], &mut world)?;
        let hard_after = circuit.take_hard_parts();
        let mut differs = after.misbehaves | before.memory.differs(&after.memory, &mut world)?;
        let (is_possible, is_cut_short) =
            (world.is_possible, before.is_cut_short | after.is_cut_short);
        let ask = |question: Word| {
            let question = Some(question & is_possible).filter(|_| !circuit.is_full())?;
            let is_hopeless = is_hopeless(question, [&hard_before, &hard_after]);
            decide(question, work / 4, if is_hopeless { work.min(WORK_IF_HOPELESS) } else { work })
        };
        // Only inputs on which the original is defined count.
        let mut counts = before.misbehaves.no();
        if self.has_guards() || self.rules_out_straying() {
            counts = counts & before.strays.no();
        }
        if self.has_guards() {
            // Where the original stays in bounds, a guard should leave each address as it is.
            let guided = Execution::run(self, true, &before.trail, &mut world)?;
            let may_differ = guided.leaves_guide
                | guided.misbehaves
                | before.memory.differs(&guided.memory, &mut world)?;
            if let Some(Solution::Never) = ask(counts & may_differ & is_cut_short.no()) {
                differs = differs.constant(0);
            }
        }
        let loses_sight =
            after.is_blind & before.is_blind.no() & counts.constant(self.has_guards().into());
        let fails = counts & differs | (after.escapes_guard | loses_sight) & after.lacks_room.no();
        match ask(fails & is_cut_short.no())? {
            Solution::Never => {
                matches!(ask(is_cut_short)?, Solution::Never).then_some(Proof::Holds)
            }
            Solution::For(model) => {
                let (trial, inputs) =
                    self.judge_inputs(world.inputs(&model), max_steps, Care::Thorough);
                let ruling = match trial.ruling {
                    // The circuits know only one of the ways in which the original may round.
                    Ruling::Agrees if trial.needs_other_reading => return None,
                    // Nor do they know that an `amul` is good for 24 bits only.
                    Ruling::Discarded(_) if self.amul_counts()[0] > 0 => return None,
                    Ruling::Agrees | Ruling::Discarded(_) => Ruling::Unknown(UNCONFIRMED.into()),
                    ruling => ruling,
                };
                Some(Proof::Fails(ruling, inputs))
            }
        }
    }

    /// How many bits an `amul` has depends on the offsets that it leads to, which only a run follows.
    fn gains_amuls(&self) -> bool {
        let [old, new] = self.amul_counts();
        new > old
    }

    fn amul_counts(&self) -> [usize; 2] {
        [&self.before, &self.after].map(|side| {
            side.shader.code().filter(|(_, it)| it.alu_op() == Some(AluOp::Amul)).count()
        })
    }
}
