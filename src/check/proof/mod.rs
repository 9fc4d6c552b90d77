//! Asks the solver what the runs could not tell. One invocation of each side becomes a circuit over all its
//! inputs. What the solver finds counts only once the interpreter has seen it too.

mod execute;
mod memory;
mod paths;

use super::judge::{Care, Difference, Judgement};
use crate::interp::inputs::Feed;
use crate::interp::{Inputs, Pair};
use crate::prove::{Answer, Circuit, Solver, Word, simulate};
use crate::semantics::Integer;
use execute::Invocation;
use memory::World;

pub enum Proof {
    Holds,
    Fails(Inputs, Difference),
    /// The shaders have what the circuits do not model, or the budget ran out.
    Open,
}

/// What a proof takes for granted. It completes "proved …".
pub const ASSUMPTIONS: &str = "for every input on which the original is defined, for an invocation that runs alone, \
                               with buffers that do not overlap and hold less than 4 GiB, and workgroup ids below 65,536";

const MAX_GATES: usize = 300_000;
const MAX_OPS: usize = 2_000;

impl Pair {
    /// `work` is counted in the solver's propagations.
    pub(super) fn prove(&self, work: u64, max_steps: u64) -> Proof {
        self.try_to_prove(work, max_steps).unwrap_or(Proof::Open)
    }

    fn try_to_prove(&self, work: u64, max_steps: u64) -> Option<Proof> {
        let is_modelled = |is_after| {
            !self.side(is_after).is_fragment && self.side(is_after).ops().count() <= MAX_OPS
        };
        if !(is_modelled(false) && is_modelled(true) && self.moves.assumptions.is_empty()) {
            return None;
        }
        let circuit = Circuit::new(MAX_GATES);
        let mut world = World::new(&circuit, self.conventions.workgroup_size);
        let before = Invocation::run(self, false, &[], &mut world)?;
        let after = Invocation::run(self, true, &[], &mut world)?;
        let mut differs = after.misbehaves | before.memory.differs(&after.memory, &mut world)?;
        let (is_possible, is_cut_short) =
            (world.is_possible, before.is_cut_short | after.is_cut_short);
        let ask = |question: Word| {
            let question = Some(question & is_possible).filter(|_| !circuit.is_full())?;
            simulate(question, work / 4)
                .map(Answer::For)
                .or_else(|| Solver::new(question).solve(work))
        };
        let mut counts = before.misbehaves.no();
        if self.has_guards() {
            counts = counts & before.strays.no();
            // Where the original stays in bounds, a guard should leave each address as it is.
            let guided = Invocation::run(self, true, &before.trail, &mut world)?;
            let may_differ = guided.leaves_guide
                | guided.misbehaves
                | before.memory.differs(&guided.memory, &mut world)?;
            if let Some(Answer::Never) = ask(counts & may_differ & is_cut_short.no()) {
                differs = differs.constant(0);
            }
        }
        let fails = counts & differs | after.escapes_guard & after.lacks_room.no();
        match ask(fails & is_cut_short.no())? {
            Answer::Never => matches!(ask(is_cut_short)?, Answer::Never).then_some(Proof::Holds),
            Answer::For(model) => self.confirm(world.inputs(&model), max_steps),
        }
    }

    fn confirm(&self, inputs: Inputs, max_steps: u64) -> Option<Proof> {
        let mut defaults = self.defaults();
        let mut feed = Feed::new(inputs, &mut defaults);
        match self.judge(&mut feed, max_steps, Care::Thorough).judgement {
            Judgement::Differs(difference) => Some(Proof::Fails(feed.inputs, difference)),
            _ => None,
        }
    }
}
